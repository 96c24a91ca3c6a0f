import type { Connection } from "../config/schema/connections.js";
import type { SinkSettings, SourceSettings } from "../config/schema/copy.js";
import type { TemplatePart } from "../model/template.js";
import type { Period } from "../model/window.js";
import type { Column, StepResult } from "../model/result.js";

/** A step's `from` and `to`, with the connection looked up and expressions evaluated. */
export interface SourceSpec extends Omit<SourceSettings, "connection" | "query"> {
  readonly connection: Connection;
  readonly query?: readonly TemplatePart[];
}

export interface SinkSpec extends Omit<SinkSettings, "connection"> {
  readonly connection: Connection;
}

/** What every connector may know about the attempt that it serves. */
export interface Load {
  /** The same for every attempt at this step of this window. */
  readonly loadId: string;
  readonly attemptId: string;
  readonly window: Period;
  readonly timezone: string;
  readonly countBy?: string;
  /** A private folder for this attempt. It may not exist yet, and is removed afterwards. */
  readonly spool: string;
  readonly signal: AbortSignal;
  /** Reports the rows read so far. */
  progress(rows: number): void;
}

export type Encoding = "jsonl" | "csv" | "parquet" | "binary";

/** Encoded bytes on their way from a source to a sink. Chunks of JSON lines end at a line's end. */
export interface Feed {
  readonly encoding: Encoding;
  readonly bytes: AsyncIterable<Uint8Array>;
  readonly columns?: readonly Column[];
  /** What passed through. Valid once `bytes` has ended. */
  result(): StepResult;
}

export interface Source {
  /** Gives the first of the `preferred` encodings that it can produce without conversion, or else its own. */
  read(load: Load, preferred: readonly Encoding[]): Promise<Feed>;
}

/** Output that is complete, and that no reader can see yet. */
export interface Staged {
  /** Lets `Sink.isCommitted` recognise this very output after a crash. */
  readonly receipt: string;
  /** What the sink adds to the feed's result. */
  readonly result: Partial<StepResult>;
  /** Publishes all of it at once, unless someone else has published since staging began. */
  commit(): Promise<void>;
  discard(): Promise<void>;
}

export interface Sink {
  readonly accepts: readonly Encoding[];
  /** Leaves nothing behind when it fails. */
  stage(load: Load, feed: Feed): Promise<Staged>;
  isCommitted(receipt: string): Promise<boolean>;
}
