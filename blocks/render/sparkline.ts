import type { Chart, Table } from "../doc.js";
import { oneLine } from "./plain.js";

const BARS = "▁▂▃▄▅▆▇█";
const GAP = "·";

export function isNumber(point: number | null | undefined): point is number {
  return Number.isFinite(point);
}

/** The chart's latest `count` points, with one point for each label. */
export function latestOf(chart: Chart, count: number): Chart {
  const first = Math.max(0, chart.labels.length - count);
  const labels = chart.labels.slice(first);
  const series = chart.series.map(({ name, points }) => ({
    name,
    points: labels.map((_, index) => points[first + index] ?? null),
  }));
  return { ...chart, labels, series };
}

/** Scaled from zero, so that a small wobble does not look like a collapse. */
function sparkline(points: readonly (number | null)[]): string {
  const known = points.filter(isNumber);
  const [low, high] = [Math.min(0, ...known), Math.max(0, ...known)];
  const bar = (point: number): string =>
    BARS.charAt(Math.round(((point - low) / (high - low) || 0) * (BARS.length - 1)));
  return points.map((point) => (isNumber(point) ? bar(point) : GAP)).join("");
}

/** A chart as text: a caption, and for each series its name, sparkline and latest value. */
export function sparklines({ title, labels, series }: Chart): { caption: string; table: Table } {
  const span = labels.length > 1 ? `${labels[0]} – ${labels.at(-1)}` : labels[0];
  const rows = series.map(({ name, points }) => {
    const last = points.at(-1);
    return [name, sparkline(points), isNumber(last) ? last.toLocaleString("en") : "–"];
  });
  // A right-aligned column is never wrapped.
  const columns = [{ title: "" }, { title: "", align: "right" }, { title: "", align: "right" }] as const;
  return { caption: oneLine(span ? `${title} (${span})` : title).trim(), table: { kind: "table", columns, rows } };
}
