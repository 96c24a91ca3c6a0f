import type { Config } from "../config/config.js";
import type { Clock } from "../model/clock.js";
import type { Log } from "../model/log.js";
import type { Ledger, Store } from "./ledger.js";

/** What every part above the ledger is given. Read `config` afresh each time: a reload replaces it. */
export interface Context {
  readonly config: Config;
  readonly ledger: Ledger;
  readonly clock: Clock;
  readonly log: Log;
}

/** One consistent look at the world: a store, the configuration, and the time read once. */
export interface Moment {
  readonly config: Config;
  readonly store: Store;
  readonly now: number;
}

export function momentOf(context: Context, store: Store = context.ledger): Moment {
  return { config: context.config, store, now: context.clock.now() };
}
