import type { Status } from "../status.js";
import type { WindowSummary } from "./window.js";

export const GAP_STATUSES: readonly Status[] = ["failed", "unknown", "cancelled", "missing"];

/** A pipeline's windows that lack good data in the same way, and that nothing is working on. */
export interface Gap {
  readonly status: Status;
  readonly count: number;
  /** Oldest first. Of those that never ran, there may be only the first and the last. */
  readonly windows: readonly WindowSummary[];
}

export function gapsAmong(all: readonly WindowSummary[]): Gap[] {
  // One that is unknown only because it is older than a factory's history is nobody's to repair.
  const repairable = all.filter(({ id, status }) => id !== undefined || status === "missing");
  return GAP_STATUSES.flatMap((status) => {
    const windows = repairable.filter((window) => window.status === status).sort((a, b) => a.address - b.address);
    return windows.length > 0 ? [{ status, count: windows.length, windows }] : [];
  });
}
