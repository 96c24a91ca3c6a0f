import { setImmediate as yieldToIo } from "node:timers/promises";
import { SECOND } from "../model/clock.js";
import type { Log } from "../model/log.js";

/** How soon what another process recorded, or what time alone makes due, is noticed. */
const POLL = SECOND / 2;

/** Calls `tick` over and over, never twice at once: at once when woken or when it gives true, and otherwise soon. */
export class Loop {
  /** When a tick last ended without an error, on the monotonic clock. */
  succeededAt = performance.now();
  private running: Promise<void> | undefined;
  private stopped = false;
  private woken = false;
  private rouse: (() => void) | undefined;
  private lastError = "";

  constructor(
    readonly name: string,
    private readonly tick: () => Promise<unknown>,
    private readonly log: Log,
  ) {}

  start(): void {
    this.running = this.run();
  }

  wake(): void {
    this.woken = true;
    this.rouse?.();
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    await this.running;
  }

  private async run(): Promise<void> {
    while (!this.stopped) {
      this.woken = false;
      const more = await this.attempt();
      if (!more && !this.woken) await this.rest();
      // What wakes a loop comes in bursts, which one tick can then serve together.
      await yieldToIo();
    }
  }

  private async attempt(): Promise<boolean> {
    try {
      const more = (await this.tick()) === true;
      [this.succeededAt, this.lastError] = [performance.now(), ""];
      return more;
    } catch (error) {
      if (String(error) !== this.lastError)
        this.log.error({ error }, `the ${this.name} loop failed, and will try again`);
      this.lastError = String(error);
      return false;
    }
  }

  private rest(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, POLL);
      this.rouse = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }
}
