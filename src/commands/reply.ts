import type { Plan } from "../model/engine.js";
import type { Problem } from "../model/problem.js";
import type { Shown } from "./command.js";

export interface Reply extends Shown {
  /** `proposed` waits for `confirm` or `decline`; `nothing` found no work to do. */
  readonly outcome: "shown" | "proposed" | "applied" | "nothing" | "refused";
  /** Why it was refused. */
  readonly problem?: Problem;
  readonly requestId?: number;
  readonly plans?: readonly Plan[];
}
