import type { Window } from "../model/window.js";
import { rangeLabel } from "../windows/label.js";

/** What to type to mean all of `windows`, which are oldest first. */
export function rangeOf(windows: readonly Window[], timezone: string): string | null {
  const [first, last] = [windows[0], windows.at(-1)];
  return first && last ? rangeLabel(first, last, timezone) : null;
}
