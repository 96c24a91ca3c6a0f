import type { WindowWithStatus } from "../engine.js";
import type { Finding } from "../finding.js";
import type { Problem } from "../problem.js";
import type { StepRecord } from "../records.js";
import type { ActorId } from "../request.js";
import { type Figures, isGood } from "../status.js";
import type { VolumeView } from "./checks.js";

export interface WindowSummary extends WindowWithStatus, Figures {
  readonly pipeline: string;
  /** What to type to mean this window. */
  readonly label: string;
}

/** Retention has taken its record. */
export const isExpired = ({ id, status }: WindowWithStatus): boolean => id === undefined && isGood(status);

export interface WindowView extends WindowSummary {
  readonly steps: readonly StepRecord[];
  /** The open ones, most severe first. */
  readonly findings: readonly Finding[];
  /** The latest run: its own error, its link, who asked for it, and how long it took. */
  readonly runId: number | null;
  readonly error: Problem | null;
  readonly url: string | null;
  readonly actor: ActorId | null;
  readonly duration: number | null;
  /** The earlier window that it is compared with. */
  readonly previous?: WindowSummary;
  readonly volume?: VolumeView;
}
