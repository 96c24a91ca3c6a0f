import type { Period, Window } from "../model/window.js";

/**
 * Those of `windows`, oldest first, that nothing in `covered` overlaps. With `inPart`, also what is left of the others:
 * after an edit to a schedule, its windows need not line up with those that have run.
 */
export function uncovered(windows: readonly Window[], covered: readonly Period[], inPart: boolean): Window[] {
  const periods = covered.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start);
  let next = 0;
  let reached = -Infinity;
  return windows.flatMap((window) => {
    const parts: Period[] = [];
    for (let period = periods[next]; period && period.start < window.end; period = periods[++next]) {
      parts.push({ start: Math.max(reached, window.start), end: period.start });
      reached = Math.max(reached, period.end);
    }
    parts.push({ start: Math.max(reached, window.start), end: window.end });
    const left = parts.filter(({ start, end }) => start < end);
    if (left[0]?.start === window.start && left[0].end === window.end) return [window];
    return inPart
      ? left.map((part) => ({ ...part, address: window.address === window.end ? part.end : part.start }))
      : [];
  });
}
