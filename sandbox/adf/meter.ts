import { type Instant, MINUTE, SECOND } from "../../src/model/clock.js";
import { refusalFor } from "./faults.js";

/** What the caller would be billed and throttled for. */
export class Meter {
  /** Pipeline, activity and trigger run records handed out. */
  billedRecords = 0;
  /** One for each definition handed out, and one for an empty list. */
  entityReads = 0;
  entityWrites = 0;
  monitoringQueries = 0;
  peakQueriesPerMinute = 0;
  /** Requests received, refused ones included, by the SDK's name for the operation. */
  calls: Record<string, number> = {};

  private readonly lastMinute: Instant[] = [];

  countQuery(now: Instant, limit: number): void {
    while ((this.lastMinute[0] ?? now) <= now - MINUTE) this.lastMinute.shift();
    if (this.lastMinute.length >= limit) {
      throw refusalFor({ answer: 429, retryAfter: Math.ceil(((this.lastMinute[0] ?? now) + MINUTE - now) / SECOND) });
    }
    this.monitoringQueries++;
    this.peakQueriesPerMinute = Math.max(this.peakQueriesPerMinute, this.lastMinute.push(now));
  }

  reset(): void {
    Object.assign(this, new Meter());
  }
}
