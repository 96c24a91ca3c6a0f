import { randomUUID } from "node:crypto";
import type { Moment } from "../ledger/context.js";
import type { Store } from "../ledger/ledger.js";
import { LEASE } from "./claim.js";

const PREFIX = "replica:";

/** This process's place among those that serve one ledger. */
export class Replicas {
  private readonly token = randomUUID();
  private renewedAt = -Infinity;

  /** Says that this one is alive, and gives how many are. */
  async count({ store, now }: Moment): Promise<number> {
    if (Math.abs(now - this.renewedAt) > LEASE / 3) {
      await store.leases.hold(PREFIX + this.token, this.token, now, LEASE);
      this.renewedAt = now;
    }
    return Math.max(1, await store.leases.countHeld(PREFIX, now, LEASE));
  }

  async leave(store: Store): Promise<void> {
    if (this.renewedAt !== -Infinity) await store.leases.release(PREFIX + this.token, this.token);
  }
}
