import type { Finding, Incident } from "../finding.js";
import type { WindowView } from "./window.js";

/** The findings of one window, or those that belong to no window. */
export interface Trouble {
  readonly window?: WindowView;
  readonly findings: readonly Finding[];
}

export interface IncidentView {
  readonly incident: Incident;
  /** The pipeline or factory. */
  readonly name: string;
  readonly owners: readonly string[];
  /** Newest first. Only the first few are read in full; `windows` says how many there are. */
  readonly troubles: readonly Trouble[];
  readonly windows: number;
  /** What to type to mean all of its windows. */
  readonly range: string | null;
  /** The windows that a rerun would take up. */
  readonly failedRange: string | null;
}
