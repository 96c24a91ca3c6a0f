import { NO_VALUE } from "../src/model/counts.js";
import { isAboutVolume } from "../src/model/finding.js";
import type { StepRecord } from "../src/model/records.js";
import { needsRepair, WORST_FIRST } from "../src/model/status.js";
import { isExpired, type WindowView } from "../src/model/views/window.js";
import { type Cause, causeLines, causeOf } from "./causes.js";
import { countsTable } from "./counts-table.js";
import type { Doc, Part } from "./doc.js";
import { markButton, trendChart } from "./flags.js";
import { actions, actor, duration, figure, ICONS, note, percentChange, someOf, WARNING } from "./format.js";
import { windowRepair } from "./repair.js";
import { openButton } from "./screen.js";
import { number } from "./text/numbers.js";
import { withFlag } from "./text/with-flag.js";
import type { Voice } from "./voice.js";

export const NOT_COMPARED: Pick<WindowView, "previous" | "volume"> = {};
const MAX_NEW_VALUES = 10;

export function headline(window: WindowView, { text }: Voice): string {
  const { pipeline, label, status, rows, findings } = window;
  const flagged = status === "succeeded" && findings.some((finding) => finding.severity === "severe");
  const outcome = status === "succeeded" && rows !== null ? text.common.rows(rows) : text.common.status[status];
  return `${flagged ? WARNING : ICONS[status]} ${pipeline} ${label}: ${outcome}`;
}

export function causesOf(window: WindowView): Cause[] {
  const { error, steps, findings } = window;
  const errors = steps.flatMap(({ name, error: problem, attempts }) =>
    problem ? [{ step: name, problem, attempts }] : [],
  );
  const others = findings.filter(({ kind }) => kind !== "failure").map((finding) => causeOf(finding, window));
  return [...(error ? [{ step: null, problem: error }] : []), ...errors, ...others];
}

export function stepsTable(steps: readonly StepRecord[], { text }: Voice, maxRows?: number): Part {
  const { step, status, rows, tries } = text.window;
  return {
    kind: "table",
    columns: [{ title: step }, { title: status }, { title: rows, align: "right" }, { title: tries, align: "right" }],
    rows: steps
      .toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))
      .map(({ name, state, result, attempts }) => [
        name,
        text.common.status[state],
        figure(result?.rows),
        String(attempts),
      ]),
    maxRows,
  };
}

export function windowCounts(window: WindowView, voice: Voice, maxRows?: number): Part[] {
  const flagged = window.findings.filter(isAboutVolume).map(({ value }) => value);
  // Half a window beside a whole one would show every country falling.
  const { previous, volume } = window.status === "succeeded" ? window : NOT_COMPARED;
  const compared = { usual: volume?.usual?.counts, previous: previous?.counts, flagged, maxRows };
  const values = Object.keys(window.counts ?? {});
  return [
    ...countsTable(window.counts, compared, voice),
    ...note(values.length === 1 && values[0] === NO_VALUE && voice.text.window.noValues),
  ];
}

export function smallPrint(window: WindowView, voice: Voice): Part[] {
  const { text } = voice;
  const { status, rows, previous, steps, volume } = window;
  const usual = status === "succeeded" && rows !== null && volume?.usual?.rows;
  const units = steps.reduce((total, step) => total + (step.result?.cost?.requestUnits ?? 0), 0);
  const compared = status === "succeeded" && rows !== null && previous && previous.rows !== null;
  const change = (): string => (previous?.rows ? percentChange(rows ?? 0, previous.rows) : `+${number(rows ?? 0)}`);
  const hasOldRows = steps.some(({ state, result }) => needsRepair(state) && typeof result?.rows === "number");
  return note(
    hasOldRows && text.window.earlierRows,
    usual
      ? text.checks.againstUsual(percentChange(rows, usual))
      : compared && text.window.versus(change(), previous.label),
    status === "succeeded" && volume?.learning && text.checks.learning,
    window.duration !== null && text.window.took(duration(window.duration, voice)),
    steps.length > 1 && text.window.steps(steps.length),
    units > 0 && text.window.requestUnits(number(units)),
    window.actor && [text.common.askedBy, actor(window.actor)],
  );
}

/** One window: the message for a success, and with `full` the answer to `status`, which lists every step too. */
export function presentWindow(window: WindowView, voice: Voice, full = false): Doc {
  const summary = headline(window, voice);
  const causes = causeLines(causesOf(window), { whole: full }, voice);
  const repair = windowRepair(window, voice);
  const newValues = window.volume?.newValues.map(withFlag) ?? [];
  const showsSteps = full ? window.steps.length > 0 : window.counts === null && window.steps.length > 1;
  const parts: Part[] = [
    {
      kind: "text",
      lines: [[{ bold: summary }], ...(window.status === "missing" ? [[voice.text.window.neverRan]] : [])],
    },
    ...note(isExpired(window) && voice.text.window.expired),
    ...(causes.length > 0 ? [{ kind: "list", items: causes, maxItems: full ? 20 : 5 } as const] : []),
    ...note(newValues.length > 0 && voice.text.checks.newValues(someOf(newValues, MAX_NEW_VALUES, voice))),
    ...(full ? trendChart(window, voice) : []),
    ...windowCounts(window, voice, full ? 50 : undefined),
    ...(showsSteps ? [stepsTable(window.steps, voice, full ? 50 : 10)] : []),
    ...smallPrint(window, voice),
  ];
  const leavesOut = parts.some((part) => part.kind === "table" && part.rows.length > (part.maxRows ?? Infinity));
  const { id } = window;
  const details =
    id !== undefined && (full || leavesOut)
      ? [openButton(voice.text.screens.details, { kind: "window", window: id })]
      : [];
  return {
    summary,
    parts: [
      ...parts,
      ...actions([...repair.buttons, ...markButton(window.label, window.findings, voice), ...details]),
      ...note(repair.command),
    ],
  };
}
