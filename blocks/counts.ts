import { countOf } from "../src/model/counts.js";
import { needsRepair } from "../src/model/status.js";
import type { CountsView } from "../src/model/views/checks.js";
import { isExpired } from "../src/model/views/window.js";
import { againstUsual, usualColumns, valueName, valueTitle } from "./counts-table.js";
import type { Chart, Doc, Part, Table } from "./doc.js";
import { axisLabel } from "./flags.js";
import { figure, ICONS, note, spanOf, WARNING } from "./format.js";
import { withFlag } from "./text/with-flag.js";
import type { Voice } from "./voice.js";

const CHARTED_VALUES = 5;
/** As many as fit on a phone. */
const VALUE_COLUMNS = 3;
const MAX_WINDOWS = 31;
const MAX_VALUES = 30;

function chart({ windows, values }: CountsView, { text }: Voice): Chart {
  const counted = windows.filter(({ rows, counts }) => (values.length > 0 ? counts : rows) !== null);
  const byValue = values.slice(0, CHARTED_VALUES).map(({ value }) => ({
    name: withFlag(value),
    points: counted.map(({ counts }) => countOf(counts ?? {}, value)),
  }));
  const total = { name: text.checks.actual, points: counted.map(({ rows }) => rows) };
  const usual = { name: text.checks.usual, points: counted.map(({ usualRows }) => usualRows) };
  const series = byValue.length > 0 ? byValue : usual.points.includes(null) ? [total] : [total, usual];
  const labels = counted.map(({ label }) => axisLabel(label));
  return { kind: "chart", style: "line", title: text.checks.countsTitle, labels, series };
}

function byWindow({ windows, values }: CountsView, { text }: Voice): Table {
  const shown = values.slice(0, VALUE_COLUMNS).map(({ value }) => value);
  const titles = [text.checks.total, ...(shown.length > 0 ? shown.map(withFlag) : [text.checks.usual])];
  return {
    kind: "table",
    columns: [{ title: text.checks.window }, ...titles.map((title) => ({ title, align: "right" as const }))],
    rows: windows
      .toReversed()
      .map(({ label, status, rows, counts, usualRows, flagged }) => [
        [axisLabel(label), ...(status !== "succeeded" ? [ICONS[status]] : flagged ? [WARNING] : [])].join(" "),
        figure(rows),
        ...(shown.length > 0 ? shown.map((value) => figure(counts && countOf(counts, value))) : [figure(usualRows)]),
      ]),
    maxRows: MAX_WINDOWS,
  };
}

function byValue({ values }: CountsView, voice: Voice): Table {
  const compared = values.some(({ usual }) => usual !== null);
  return {
    kind: "table",
    columns: usualColumns(
      valueTitle(
        values.map(({ value }) => value),
        voice,
      ),
      compared,
      voice,
    ),
    rows: values.map(({ value, rows, usual, flagged }) => [
      valueName(value, flagged),
      ...againstUsual(rows, usual, compared, voice),
    ]),
    maxRows: MAX_VALUES,
  };
}

/** The answer to `counts`. */
export function presentCounts(view: CountsView, voice: Voice): Doc {
  const { pipeline, windows, values } = view;
  const { common, checks } = voice.text;
  const range = spanOf(windows);
  const known = windows.flatMap(({ rows }) => rows ?? []);
  const rows = known.length > 0 ? [common.rows(known.reduce((total, each) => total + each))] : [];
  const incomplete = windows.filter(({ status, partial }) => partial || needsRepair(status)).length;
  const expired = windows.filter(isExpired).length;
  const whole = expired > 0 ? checks.counted(windows.length - expired, windows.length) : common.windows(windows.length);
  const tally = incomplete > 0 ? checks.incomplete(incomplete, windows.length) : whole;
  const summary = `${`${incomplete > 0 ? WARNING : ""} ${pipeline} ${range}`.trim()}: ${[...rows, tally].join(" · ")}`;
  const leavesOut = windows.some(({ partial }) => partial) && values.some(({ usual }) => usual !== null);
  const parts: Part[] = [
    { kind: "text", lines: [[{ bold: summary }]] },
    ...(known.length > 1 ? [chart(view, voice)] : []),
    ...(windows.length > 1 || values.length === 0 ? [byWindow(view, voice)] : []),
    ...(values.length > 0 ? [byValue(view, voice)] : []),
    ...note(leavesOut && checks.completeOnly, expired > 0 && checks.expired(expired)),
  ];
  return { summary, parts };
}
