import { sumOfKnown } from "../src/model/counts.js";
import { groupBy } from "../src/model/group-by.js";
import { isActive, isGood, WORST_FIRST } from "../src/model/status.js";
import type { DigestView, PipelineDigest } from "../src/model/views/checks.js";
import { againstUsual, usualColumns, valueName } from "./counts-table.js";
import type { Doc, Part } from "./doc.js";
import { axisLabel, flagLine, flagList } from "./flags.js";
import { actions, commandButton, ICONS, note, someOf, time, WARNING } from "./format.js";
import { number } from "./text/numbers.js";
import type { Voice } from "./voice.js";

const TROUBLE_SHOWN = 6;
const UNFINISHED_SHOWN = 4;
/** The rows of the table that counted values share. */
const VALUE_ROWS = 15;

/** The usual is left out unless every one with rows has it. */
function together(all: readonly Pick<PipelineDigest, "rows" | "usual">[]): [rows: number | null, usual: number | null] {
  const isComparable = all.every(({ rows, usual }) => rows === null || usual !== null);
  return [sumOfKnown(all.map(({ rows }) => rows)), isComparable ? sumOfKnown(all.map(({ usual }) => usual)) : null];
}

function pipelineName({ name, windows, flagged }: PipelineDigest): string {
  const worst = WORST_FIRST.find((status) => windows[status]) ?? "succeeded";
  const mark = !isGood(worst) ? ICONS[worst] : flagged ? WARNING : "";
  return `${name} ${mark}`.trim();
}

function table({ pipelines, rest }: DigestView, voice: Voice): Part[] {
  if (pipelines.length === 0) return [];
  const { checks } = voice.text;
  const compared = pipelines.some(({ usual }) => usual !== null);
  const row = (name: string, rows: number | null, usual: number | null): string[] => [
    name,
    ...againstUsual(rows, usual, compared, voice),
  ];
  const sharing = pipelines.filter(({ values }) => values.length > 0).length;
  const room = Math.max(2, Math.floor(VALUE_ROWS / Math.max(1, sharing)));
  const rows = pipelines.flatMap((pipeline) => {
    // Among many pipelines, only a flagged value is worth a line.
    const values = pipeline.values.filter(({ flagged }) => flagged || rest.length === 0);
    const shown = values.length <= room ? values : values.slice(0, room - 1);
    const others = values.slice(shown.length);
    return [
      row(pipelineName(pipeline), pipeline.rows, pipeline.usual),
      ...shown.map(({ value, flagged, rows, usual }) => row(`└ ${valueName(value, flagged)}`, rows, usual)),
      ...(others.length > 0 ? [row(`└ ${checks.otherValues(others.length)}`, ...together(others))] : []),
    ];
  });
  if (rest.length > 0) rows.push(row(checks.digest.morePipelines(rest.length), ...together(rest)));
  return [{ kind: "table", columns: usualColumns(checks.pipeline, compared, voice), rows }];
}

function unfinished(view: DigestView, voice: Voice): Part[] {
  const { common, checks } = voice.text;
  const groups = groupBy(view.unfinished, ({ status }) => (isActive(status) ? "waiting" : status));
  return [...groups].flatMap(([status, windows]) => {
    const names = [...new Set(windows.map(({ pipeline, range }) => `${pipeline} ${range}`))];
    const word = status === "waiting" ? checks.digest.pending : common.status[status];
    return note(`${ICONS[status]} ${word}: ${someOf(names, UNFINISHED_SHOWN, voice)}`);
  });
}

function chart({ days, span }: DigestView, { text, timezone }: Voice): Part[] {
  if (days.filter(({ rows }) => rows !== null).length < 2) return [];
  const closing = time(span.until, timezone).slice(-"00:00".length);
  return [
    {
      kind: "chart",
      style: "bar",
      title: closing === "00:00" ? text.checks.digest.wholeDays : text.checks.digest.chartTitle(closing),
      labels: days.map(({ since }) => axisLabel(dayOf(since, timezone))),
      series: [{ name: text.checks.actual, points: days.map(({ rows }) => rows) }],
    },
  ];
}

const dayOf = (at: number, timezone: string): string => time(at, timezone).slice(0, "2024-06-05".length);

export function presentDigest(view: DigestView, voice: Voice): Doc {
  const { span, trouble, mild, reruns, requestUnits, diuHours, correctedAt } = view;
  const { text, timezone } = voice;
  const { digest } = text.checks;
  const all = [...view.pipelines, ...view.rest];
  const verdict = trouble.length > 0 ? digest.troubled(trouble.length) : digest.allWell;
  const icon = trouble.length > 0 ? WARNING : view.unfinished.length > 0 ? ICONS.waiting : ICONS.succeeded;
  // What ends at midnight belongs to the day before.
  const summary = `${icon} ${digest.title(dayOf(span.until - 1, timezone))}: ${verdict}`;

  const expired = sumOfKnown(all.map((pipeline) => pipeline.expired));
  const [rows] = expired ? [null] : together(all);
  const tally = WORST_FIRST.flatMap((status) => {
    const windows = sumOfKnown(all.map((pipeline) => pipeline.windows[status]));
    return windows ? [`${number(windows)} ${text.common.status[status]}`] : [];
  });
  const figures = [digest.pipelines(all.length), ...(rows === null ? [] : [text.common.rows(rows)]), ...tally];
  const troubleLines = trouble
    .slice(0, TROUBLE_SHOWN)
    .map((each) => [...flagLine(each, voice), ...(each.others > 0 ? [` (${text.common.more(each.others)})`] : [])]);
  const mildLines = mild.shown.map((flag) => flagLine(flag, voice));
  const hasFailures = trouble.some(({ finding }) => finding.kind === "failure");
  const parts: Part[] = [
    { kind: "text", lines: [[{ bold: summary }], [all.length > 0 ? figures.join(" · ") : digest.quiet]] },
    ...flagList(digest.openTrouble, troubleLines, trouble.length, voice),
    ...actions(hasFailures ? [commandButton(text.window.rerunFailed, { words: ["rerun"] }, "primary")] : []),
    ...flagList(digest.worthALook, mildLines, mild.all, voice),
    ...table(view, voice),
    ...unfinished(view, voice),
    ...(expired ? note(text.checks.expired(expired)) : chart(view, voice)),
    ...note(
      reruns > 0 && digest.reruns(reruns),
      requestUnits > 0 && text.window.requestUnits(number(requestUnits)),
      diuHours > 0 && digest.diuHours(diuHours < 100 ? diuHours.toFixed(2) : number(diuHours)),
      digest.covers(time(span.since, timezone), time(span.until, timezone)),
      correctedAt !== null && digest.corrected(time(correctedAt, timezone)),
    ),
  ];
  return { summary, parts };
}
