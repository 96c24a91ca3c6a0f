import { type Counts, NO_VALUE, sumCounts } from "./counts.js";

/** Pairs of a value and its rows, as a counting query gives them. Undefined if any pair is something else. */
export function countsFrom(
  pairs: readonly (readonly unknown[])[],
): { rows: number; counts: Counts | null } | undefined {
  if (!pairs.every(([value, rows]) => value !== undefined && /^\d{1,15}(\.0*)?$/.test(String(rows)))) return undefined;
  return {
    rows: pairs.reduce((total, [, rows]) => total + Number(rows), 0),
    counts: sumCounts(pairs.map(([value, rows]) => ({ [String(value ?? "") || NO_VALUE]: Number(rows) }))),
  };
}
