import type { Load, SinkSpec, SourceSpec } from "../../connectors/feed.js";

/** One attempt at a copy, as plain data that can be sent to a worker process. */
export interface CopyJob extends Omit<Load, "signal" | "progress"> {
  readonly from: SourceSpec;
  readonly to: SinkSpec;
}

export type JobControl = Pick<Load, "signal" | "progress">;
