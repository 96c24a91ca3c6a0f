import type { Instant } from "../clock.js";
import type { Finding } from "../finding.js";
import type { Problem } from "../problem.js";
import type { Gap } from "./gap.js";
import type { WindowSummary } from "./window.js";

export interface PipelineStatus {
  readonly name: string;
  readonly timezone: string;
  readonly paused: boolean;
  readonly mutedUntil?: Instant;
  /** Oldest first. */
  readonly windows: readonly WindowSummary[];
  /** Open, and severe. */
  readonly trouble: readonly Finding[];
  /** Windows with open trouble, oldest first, however long ago they were. */
  readonly troubled: readonly WindowSummary[];
  /** Windows without good data that no open trouble names. */
  readonly gaps: readonly Gap[];
  readonly takesWindow: boolean;
  readonly nextDue?: Instant;
}

export interface Overview {
  readonly now: Instant;
  /** How far back gaps were looked for, when it was beyond the windows shown. */
  readonly gapDays?: number;
  /** Trouble first. */
  readonly pipelines: readonly PipelineStatus[];
  /** Trouble that belongs to no pipeline: a factory's, or Slack's. */
  readonly general: readonly Problem[];
  readonly factories: readonly { readonly name: string; readonly polledAt: Instant | null }[];
}
