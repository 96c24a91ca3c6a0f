import { isAboutVolume } from "../src/model/finding.js";
import type { Spread } from "../src/model/subject.js";
import type { IncidentView, Trouble } from "../src/model/views/incident.js";
import { causeLines, causeOf } from "./causes.js";
import type { Doc, Line, Part } from "./doc.js";
import { trendChart } from "./flags.js";
import { actions, duration, note, someOf } from "./format.js";
import { acknowledgeButtons, incidentButtons, incidentRepair } from "./incident-buttons.js";
import {
  acknowledgedLine,
  findingsOf,
  incidentHeadline,
  incidentSubject,
  isHoldUp,
  isOutage,
  mainFix,
  nextStep,
  outageIcon,
  stateLines,
} from "./incident-state.js";
import type { Voice } from "./voice.js";
import { windowCounts } from "./window.js";

const PIPELINES_NAMED = 8;

function troubleLines({ window, findings }: Trouble, saidFix: string | undefined, voice: Voice): Line[] {
  const causes = findings.map((finding) => causeOf(finding, window));
  const blocked = (window?.steps ?? []).filter((step) => step.error?.code === "step-blocked").map((step) => step.name);
  const blockedLines = blocked.length > 0 ? [[voice.text.incident.blocked(someOf(blocked, 5, voice))]] : [];
  return [...causeLines(causes, { saidFix }, voice), ...blockedLines];
}

function pipelineDetail(view: IncidentView, saidFix: string, voice: Voice): Part[] {
  const { troubles, windows } = view;
  // Windows that went wrong in the same way share a line.
  const alike = new Map<string, { line: Line; labels: string[] }>();
  for (const trouble of troubles) {
    for (const line of troubleLines(trouble, saidFix, voice)) {
      const key = JSON.stringify([line, trouble.window === undefined]);
      const label = windows > 1 && trouble.window ? [trouble.window.label] : [];
      alike.set(key, { line, labels: [...label, ...(alike.get(key)?.labels ?? [])] });
    }
  }
  const read = troubles.filter((trouble) => trouble.window).length;
  const items = [...alike.values()].map(({ line, labels }) =>
    labels.length === 0 || labels.length === read ? line : [`${someOf(labels, 2, voice)} `, ...line],
  );
  const only = windows === 1 ? troubles.at(-1)?.window : undefined;
  const aboutValues = findingsOf(view).some(({ value, kind }) => value !== null && isAboutVolume({ kind }));
  return [
    { kind: "list", items, maxItems: 8 },
    ...note(windows > read && voice.text.incident.earlierWindows(windows - read)),
    ...trendChart(troubles.find(({ window }) => window?.volume?.trend)?.window, voice),
    ...(only && aboutValues ? windowCounts(only, voice) : []),
  ];
}

function outageDetail(view: IncidentView, saidFix: string, voice: Voice): Part[] {
  const causes = findingsOf(view).map(({ problem }) => ({ step: null, problem }));
  const names = view.pipelines.filter(({ inTrouble }) => inTrouble).map(({ name }) => name);
  const affected = [voice.text.incident.affected(someOf(names, PIPELINES_NAMED, voice))];
  // The advice for one late window does not fit many, and each slow run has figures of its own.
  const kinds = new Map(causes.map(({ problem }) => [problem.code, problem]));
  const lines = isHoldUp(view)
    ? [...kinds.values()].map((problem) => [
        problem.code === "run-slow" ? voice.text.incident.slowRuns : voice.explain(problem).cause,
      ])
    : causeLines(causes, { saidFix }, voice);
  return [{ kind: "list", items: [...lines.slice(0, 2), affected] }];
}

function mentions(owners: readonly string[]): Line[] {
  return owners.length > 0 ? [owners.flatMap((id) => [{ mention: id }, " "])] : [];
}

/** An alert. Its first line says what happened and its second what to do. `followUp` is a later post in its thread. */
export function presentIncident(view: IncidentView, voice: Voice, followUp = false): Doc {
  const summary = incidentHeadline(view, voice);
  const repair = incidentRepair(view, voice);
  const state = followUp ? [] : [...stateLines(view, voice), ...mentions(view.owners)];
  const parts: Part[] = [
    { kind: "text", lines: [[{ bold: summary }], [nextStep(view, voice)]] },
    ...(isOutage(view) ? outageDetail : pipelineDetail)(view, mainFix(view, voice), voice),
    ...(state.length > 0 ? [{ kind: "text", lines: state } as const] : []),
    ...actions(followUp ? repair.buttons : incidentButtons(view, voice)),
    ...note(repair.command, !followUp && voice.text.incident.number(view.incident.id)),
  ];
  return { summary, parts };
}

/** Tells a thread, and owners who have not heard, that an outage has taken in more pipelines. */
export function presentSpread(view: IncidentView, { pipelines, owners }: Spread, voice: Voice): Doc {
  const { incident } = voice.text;
  // Only the top message is kept up to date, so this one says nothing that will pass.
  const summary = `${outageIcon(view)} ${incidentSubject(view, voice)}`;
  const affected = incident.affected(someOf(pipelines, 2 * PIPELINES_NAMED, voice));
  return {
    summary,
    parts: [
      { kind: "text", lines: [[{ bold: summary }], [mainFix(view, voice)], [affected], ...mentions(owners)] },
      ...note(incidentRepair(view, voice).command),
    ],
  };
}

export function presentReminder(view: IncidentView, at: number, voice: Voice): Doc {
  const { incident } = view;
  const { text } = voice;
  const summary = `⏰ ${incidentSubject(view, voice)}: ${text.incident.stillOpen(duration(at - incident.openedAt, voice))}`;
  const next = acknowledgedLine(view, voice) || [text.incident.pleaseAcknowledge];
  return {
    summary,
    parts: [{ kind: "text", lines: [[{ bold: summary }], next] }, ...actions(acknowledgeButtons(view, voice))],
  };
}
