import { isGood, WORST_FIRST } from "../src/model/status.js";
import type { BatchView } from "../src/model/views/request.js";
import { countsTable } from "./counts-table.js";
import type { Doc, Line } from "./doc.js";
import { flagLine, flagList } from "./flags.js";
import { actions, actor, commandButton, duration, ICONS, note, typed, WARNING } from "./format.js";
import { number } from "./text/numbers.js";
import type { Voice } from "./voice.js";

const BAR_WIDTH = 20;

export function progressBar(done: number, total: number): string {
  const filled = Math.floor((BAR_WIDTH * done) / Math.max(total, 1));
  return "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
}

/** The one message of a backfill or a rerun of many windows. */
export function presentBatch(view: BatchView, voice: Voice): Doc {
  const { command, windows, total, done, rows, outcome } = view;
  const { text } = voice;
  const present = WORST_FIRST.filter((status) => windows[status]);
  const flags = outcome?.flags ?? { shown: [], all: 0 };
  const isDoubtful = present.every(isGood) && flags.shown.some(({ finding }) => finding.severity === "severe");
  const icon = isDoubtful ? WARNING : ICONS[outcome ? (present[0] ?? "succeeded") : "running"];
  const tally = present.map((status) => `${number(windows[status] ?? 0)} ${text.common.status[status]}`);
  const ending = present.every(isGood) ? text.request.finished : tally[0];
  const summary = `${icon} ${command}: ${outcome ? ending : text.request.progress(done, total)}`;
  const figures = [...tally, ...(rows === null ? [] : [text.common.rows(rows)])].join(" · ");
  const bar: Line[] = outcome ? [] : [[{ code: progressBar(done, total) }]];
  const repairs = outcome?.repairs ?? [];
  const [only] = repairs.length === 1 ? repairs : [];
  return {
    summary,
    parts: [
      { kind: "text", lines: [[{ bold: summary }], [figures], ...bar] },
      ...flagList(
        text.checks.flagged(flags.all),
        flags.shown.map((flag) => flagLine(flag, voice)),
        flags.all,
        voice,
      ),
      ...countsTable(outcome?.counts ?? null, {}, voice),
      ...note(outcome && text.window.took(duration(outcome.duration, voice)), [text.common.askedBy, actor(view.actor)]),
      ...actions(only ? [commandButton(text.window.rerunFailed, { words: only }, "primary")] : []),
      ...note(...repairs.slice(0, 5).map((words) => typed(words, voice))),
    ],
  };
}
