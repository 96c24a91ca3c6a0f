import type { DataVisualizationBlock, KnownBlock } from "@slack/types";
import type { Chart } from "../doc.js";
import { REMARK_ROOM, remarks, type Space, sizeOf, smallPrint } from "./elements.js";
import { clip, label } from "./plain.js";
import { isNumber, latestOf, sparklines } from "./sparkline.js";
import { classicTable } from "./tables.js";

const MAX_POINTS = 20;
const MAX_SERIES = 12;
const MAX_LABEL = 20;

/** Slack tells points and series apart by their labels alone. */
function distinctLabels(texts: readonly string[]): string[] {
  const taken = new Set<string>();
  for (const text of texts) {
    let unique = label(text, MAX_LABEL);
    for (let copy = 2; taken.has(unique); copy++) unique = `${label(text, MAX_LABEL - 5)} (${copy})`;
    taken.add(unique);
  }
  return [...taken];
}

function cutRemark(chart: Chart, { words }: Space): string | false {
  return chart.labels.length > MAX_POINTS && words.latest(MAX_POINTS, chart.labels.length);
}

/**
 * Slack's charts allow no gap, and a zero would be false. A label with no value at all is named under the chart;
 * with any other gap, or too little room, there is no chart.
 */
export function richChart(chart: Chart, space: Space): KnownBlock[] | undefined {
  const { labels, series: all } = latestOf({ ...chart, series: chart.series.slice(0, MAX_SERIES) }, MAX_POINTS);
  const hasValue = (_: unknown, index: number): boolean => all.some(({ points }) => isNumber(points[index]));
  const categories = distinctLabels(labels.filter(hasValue));
  const values = all.map(({ points }) => points.filter(hasValue));
  if (categories.length === 0 || !values.flat().every(isNumber)) return undefined;
  const series = distinctLabels(all.map(({ name }) => name)).map((name, row) => ({
    name,
    data: categories.map((category, index) => ({ label: category, value: values[row]?.[index] as number })),
  }));
  const gaps = labels.filter((text, index) => !hasValue(text, index));
  for (let count = series.length; count > 0; count--) {
    const block: DataVisualizationBlock = {
      type: "data_visualization",
      title: label(chart.title, 50),
      chart: { type: chart.style, series: series.slice(0, count), axis_config: { categories } },
    };
    const said = remarks(
      count < chart.series.length && space.words.moreSeries(chart.series.length - count),
      cutRemark(chart, space),
      gaps.length > 0 && space.words.noData(label(gaps.join(", "), 200)),
    );
    if (sizeOf([block, ...said]) <= space.room) return [block, ...said];
  }
  return undefined;
}

export function classicChart(chart: Chart, space: Space): KnownBlock[] {
  const { caption, table } = sparklines(latestOf(chart, MAX_POINTS));
  const title = smallPrint([clip(caption, REMARK_ROOM), cutRemark(chart, space)].filter(Boolean).join(" · "));
  const room = space.room - sizeOf(title);
  return [title, ...classicTable({ ...table, maxRows: MAX_SERIES }, { ...space, room }, space.words.moreSeries)];
}
