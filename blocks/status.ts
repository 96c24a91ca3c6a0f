import { DAY } from "../src/model/clock.js";
import type { Finding } from "../src/model/finding.js";
import { groupBy } from "../src/model/group-by.js";
import { needsRepair } from "../src/model/status.js";
import type { Overview, PipelineStatus } from "../src/model/views/status.js";
import type { WindowSummary } from "../src/model/views/window.js";
import type { Doc, Line, Part } from "./doc.js";
import { pollAges } from "./factory.js";
import { figure, ICONS, note, someOf, spanOf, time, WARNING } from "./format.js";
import { legend, squares } from "./grid.js";
import { clip } from "./render/plain.js";
import { gapLines, repairs } from "./status-repairs.js";
import { say, type Voice } from "./voice.js";

const MAX_TABLE_ROWS = 25;
const MAX_GRID_LINES = 15;
const MAX_CAUSE = 200;
const MAX_ALIKE = 3;

const isUnwell = ({ trouble, gaps }: PipelineStatus): boolean => trouble.length + gaps.length > 0;

function troubleOf({ trouble }: PipelineStatus, voice: Voice): string {
  const latest = trouble.at(-1) as Finding;
  const cause = clip(voice.explain(latest.problem).cause, MAX_CAUSE);
  // The same trouble in other windows is already in the range.
  const kinds = new Set(trouble.map(({ step, value, problem }) => JSON.stringify([step, value, problem.code]))).size;
  const others = kinds > 1 ? ` (${voice.text.common.more(kinds - 1)})` : "";
  return `${latest.step ? `${latest.step}: ` : ""}${cause}${others}`;
}

/** Many pipelines with the same trouble share a line, so that they do not crowd out the rest. */
function troubleLines(pipelines: readonly PipelineStatus[], voice: Voice): Line[] {
  const troubled = pipelines.filter(({ trouble }) => trouble.length > 0);
  return [...groupBy(troubled, (each) => troubleOf(each, voice))].flatMap(([said, alike]) => {
    const names = alike.map(({ name }) => name);
    const subjects =
      alike.length > MAX_ALIKE
        ? [someOf(names, MAX_ALIKE, voice)]
        : alike.map((each) => `${each.name} ${spanOf(each.troubled)}`.trim());
    return subjects.map((bold) => [{ bold }, ` ${said}`]);
  });
}

function troubleList({ general, pipelines }: Overview, voice: Voice): Part[] {
  const items = [
    ...general.map((problem) => [say(problem, voice)]),
    ...troubleLines(pipelines, voice),
    ...pipelines.flatMap((each) => gapLines(each, pipelines.length > 1, voice)),
  ];
  return items.length > 0 ? [{ kind: "list", items, maxItems: 10 }] : [];
}

function windowCells({ label, status, rows }: WindowSummary, { text }: Voice): string[] {
  return [label, `${ICONS[status]} ${text.common.status[status]}`, figure(rows)];
}

function windowColumns({ text }: Voice): { title: string; align?: "right" }[] {
  return [{ title: text.status.window }, { title: text.window.status }, { title: text.window.rows, align: "right" }];
}

/** Every pipeline, trouble first. */
export function presentOverview(view: Overview, voice: Voice): Doc {
  const { pipelines, general, gapDays } = view;
  const { status } = voice.text;
  const unwell = pipelines.filter(isUnwell).length;
  const isOpen = pipelines.some(({ trouble }) => trouble.length > 0);
  const verdict =
    unwell > 0 ? (isOpen ? status.inTrouble : status.withGaps)(unwell, pipelines.length) : status.needsAttention;
  const well = pipelines.length > 0 ? `${ICONS.succeeded} ${status.allWell(pipelines.length)}` : status.noPipelines;
  const summary = unwell + general.length > 0 ? `${WARNING} ${verdict}` : well;
  const rows = pipelines.flatMap(({ name, paused, mutedUntil, windows }) => {
    const states = [...(paused ? [status.paused] : []), ...(mutedUntil === undefined ? [] : [status.muted])];
    const title = states.length > 0 ? `${name} (${states.join(voice.text.common.listSeparator)})` : name;
    const cells =
      windows.length > 0
        ? windows.toReversed().map((window) => windowCells(window, voice))
        : [["–", status.noRuns, "–"]];
    return cells.map((each) => [title, ...each]);
  });
  const table: Part = {
    kind: "table",
    columns: [{ title: status.pipeline }, ...windowColumns(voice)],
    rows,
    maxRows: MAX_TABLE_ROWS,
  };
  return {
    summary,
    parts: [
      { kind: "text", lines: [[{ bold: summary }]] },
      ...troubleList(view, voice),
      ...(rows.length > 0 ? [table] : []),
      ...note(gapDays !== undefined && rows.length > 0 && status.lookedBack(gapDays), ...pollAges(view, voice)),
      ...repairs(pipelines, voice),
    ],
  };
}

/** A week of days or half a day of hours to a line, or more when there are too many lines. */
function gridLines(pipeline: PipelineStatus): Line[] {
  const { windows } = pipeline;
  const natural = windows.every(({ start, end }) => end - start > DAY / 2) ? 7 : 12;
  const width = natural * (windows.length > natural * MAX_GRID_LINES ? 2 : 1);
  const shown = windows.slice(-width * MAX_GRID_LINES);
  return Array.from({ length: Math.ceil(shown.length / width) }, (_, line) => {
    const part = shown.slice(line * width, (line + 1) * width);
    return [{ code: part[0]?.label ?? "" }, ` ${squares(part, pipeline)}`];
  });
}

/** One pipeline's windows as a grid, and the latest and the troubled ones with their rows. */
export function presentPipeline(view: Overview, voice: Voice): Doc {
  const pipeline = view.pipelines[0] as PipelineStatus;
  const { name, windows, paused, mutedUntil, nextDue, timezone } = pipeline;
  const { common, status } = voice.text;
  const tally = [...new Set(windows.map((window) => window.status))].map(
    (each) => `${windows.filter((window) => window.status === each).length} ${common.status[each]}`,
  );
  const icon = isUnwell(pipeline) ? WARNING : ICONS[windows.at(-1)?.status ?? "waiting"];
  const summary = `${icon} ${`${name} ${spanOf(windows)}`.trim()}: ${tally.join(common.listSeparator) || status.noRuns}`;
  const newestFirst = windows
    .toReversed()
    .sort((a, b) => Number(needsRepair(b.status)) - Number(needsRepair(a.status)));
  const details: Part[] = [
    { kind: "text", lines: gridLines(pipeline) },
    ...note(legend([pipeline], voice)),
    {
      kind: "table",
      columns: windowColumns(voice),
      rows: newestFirst.map((window) => windowCells(window, voice)),
      maxRows: 7,
    },
  ];
  return {
    summary,
    parts: [
      { kind: "text", lines: [[{ bold: summary }]] },
      ...troubleList(view, voice),
      ...(windows.length > 0 ? details : []),
      ...note(
        paused && status.paused,
        mutedUntil !== undefined && `🔕 ${voice.text.incident.mutedUntil(time(mutedUntil, timezone))}`,
        nextDue !== undefined && status.next(time(nextDue, timezone)),
        status.timesIn(timezone),
        ...pollAges(view, voice),
      ),
      ...repairs([pipeline], voice),
    ],
  };
}
