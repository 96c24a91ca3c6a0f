import { flagOf } from "../src/model/country.js";
import { type Counts, countOf } from "../src/model/counts.js";
import type { Part } from "./doc.js";
import { percentChange, WARNING } from "./format.js";
import { number } from "./text/numbers.js";
import type { Voice } from "./voice.js";

const MAX_ROWS = 15;

export function withFlag(value: string): string {
  const flag = flagOf(value);
  return flag ? `${flag} ${value}` : value;
}

export interface CountsOptions {
  readonly previous?: Counts | null;
  readonly flagged?: readonly (string | null)[];
  readonly maxRows?: number;
}

/** Flagged values first, then the largest. A value that has gone is shown with 0. */
export function countsTable(
  counts: Counts | null,
  { previous, flagged = [], maxRows = MAX_ROWS }: CountsOptions,
  { text }: Voice,
): Part[] {
  if (!counts) return [];
  const marked = new Set(flagged.filter((value) => value !== null));
  const before = (value: string): number => (previous ? countOf(previous, value) : 0);
  // One that has gone ranks by its former size, so that a large loss is not cut off with the small values.
  const size = (value: string): number => countOf(counts, value) || before(value);
  const values = [...new Set([...marked, ...Object.keys(counts), ...Object.keys(previous ?? {})])].sort(
    (a, b) => Number(marked.has(b)) - Number(marked.has(a)) || size(b) - size(a) || (a < b ? -1 : 1),
  );
  if (values.length === 0) return [];
  const change = (value: string): string => {
    if (before(value) > 0) return percentChange(countOf(counts, value), before(value));
    return countOf(counts, value) > 0 ? text.window.newValue : "–";
  };
  const titles = [text.window.rows, ...(previous ? [text.window.change] : [])];
  return [
    {
      kind: "table",
      columns: [{ title: text.window.value }, ...titles.map((title) => ({ title, align: "right" as const }))],
      rows: values.map((value) => [
        marked.has(value) ? `${withFlag(value)} ${WARNING}` : withFlag(value),
        number(countOf(counts, value)),
        ...(previous ? [change(value)] : []),
      ]),
      maxRows,
    },
  ];
}
