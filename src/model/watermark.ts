import type { Instant } from "./clock.js";
import type { ActorId } from "./request.js";

/** How far an incremental step has copied. */
export interface Watermark {
  readonly pipeline: string;
  readonly name: string;
  /** The parameters that make it other data. Empty for the usual run. */
  readonly variant: string;
  /** With all of the source's precision. Null: everything is still to be copied. */
  readonly value: string | null;
  /** Fingerprints of the copied rows that equal `value`. */
  readonly ties: string | null;
  /** The connection, table and column that it is a value of. Null when a person has vouched for it. */
  readonly source: string | null;
  /** Grows with every change, so that a range taken from it can tell that it is stale. */
  readonly revision: number;
  readonly updatedAt: Instant;
  /** Null when a copy moved it. */
  readonly setBy: ActorId | null;
}

export type WatermarkKey = Pick<Watermark, "pipeline" | "name" | "variant">;
