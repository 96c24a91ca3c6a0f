import { readFileSync, renameSync, writeFileSync } from "node:fs";
import type { Clock, Instant } from "../../src/model/clock.js";

const realNow = Date.now;

/** Real time plus an offset. The offset is in a file, so that a frozen process sees it the moment it wakes. */
export class SharedClock implements Clock {
  constructor(readonly file: string) {}

  now(): Instant {
    return realNow() + Number(readFileSync(this.file, "utf8"));
  }

  set(instant: Instant): void {
    writeFileSync(`${this.file}.next`, String(instant - realNow()));
    renameSync(`${this.file}.next`, this.file);
  }

  move(by: number): void {
    this.set(this.now() + by);
  }
}
