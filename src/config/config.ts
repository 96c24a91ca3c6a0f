import type { Schedule } from "../model/schedule.js";
import type { Connection } from "./schema/connections.js";
import type { PipelineEntry } from "./schema/pipeline.js";
import type { Root } from "./schema/root.js";

export interface Pipeline extends Omit<PipelineEntry, "schedule"> {
  readonly name: string;
  readonly schedule: Schedule;
  /** The parameters whose defaults hold a secret, and so are never stored. */
  readonly secretParameters?: readonly string[];
}

/** A checked configuration, with every default filled in. */
export interface Config extends Omit<Root, "state" | "connections" | "pipelines"> {
  readonly file: string;
  /** An absolute SQLite path, or a `postgres://` URL. */
  readonly state: string;
  readonly connections: ReadonlyMap<string, Connection>;
  /** The pipelines that the native engine runs. */
  readonly pipelines: ReadonlyMap<string, Pipeline>;
  /** Every entry under `pipelines`: native, in a factory, or a pattern. */
  readonly entries: ReadonlyMap<string, Pipeline>;
  /** Every key, password and token in the file, for redaction. */
  readonly secrets: readonly string[];
  /**
   * The settings of any pipeline. For one in a factory: `defaults`, then the matching patterns in file order, then
   * its own entry. `notify.success` is always set.
   */
  settingsOf(name: string, factory?: string | null): Pipeline;
}
