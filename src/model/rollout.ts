import type { Instant } from "./clock.js";

/** How many pipelines start together once the first has succeeded. */
export const ROLLOUT_BATCH = 5;

/** A rerun of an outage, which releases its request's plans in order: one, then a few at a time. */
export interface Rollout {
  readonly requestId: number;
  readonly incidentId: number;
  /** `stopped`: a whole batch failed again, and the rest were not tried. */
  readonly state: "going" | "done" | "stopped";
  /** The pipeline that is tried first. */
  readonly probe: string;
  readonly total: number;
  /** The latest batch is the plans from `batchFrom` up to `released`. */
  readonly batchFrom: number;
  readonly released: number;
  readonly releasedAt: Instant;
}
