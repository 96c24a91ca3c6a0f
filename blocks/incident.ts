import { isActive } from "../src/model/status.js";
import type { IncidentView, Trouble } from "../src/model/views/incident.js";
import { causeLines, causeOf } from "./causes.js";
import type { Doc, Line, Part } from "./doc.js";
import { markButton, trendChart } from "./flags.js";
import { actions, ICONS, note, someOf, WARNING } from "./format.js";
import { type Repair, rerunRepair, windowRepair } from "./repair.js";
import type { Voice } from "./voice.js";
import { windowCounts } from "./window.js";

const isFailure = ({ kind }: { kind: string }): boolean => kind === "failure";

/** Its failed steps have all been taken up again. */
function isRerunning({ window, findings }: Trouble): boolean {
  const underway = window !== undefined && isActive(window.status);
  return underway && findings.every(isFailure) && !window.steps.some((step) => step.state === "failed");
}

function whatHappened({ troubles, windows }: IncidentView, { text }: Voice): string {
  const findings = troubles.flatMap((trouble) => trouble.findings);
  if (troubles.every(isRerunning)) return text.incident.rerunning;
  if (windows > 1)
    return findings.every(isFailure) ? text.incident.failedIn(windows) : text.incident.troubleIn(windows);
  const failed = findings.filter((finding) => isFailure(finding) && finding.step !== null).length;
  const steps = troubles.at(-1)?.window?.steps.length ?? 0;
  if (failed > 0 && steps > 1) return text.incident.stepsFailed(failed, steps);
  return findings.some(isFailure) ? text.incident.failed : text.incident.needsLook;
}

function troubleLines({ window, findings }: Trouble, saidFix: string | undefined, voice: Voice): Line[] {
  const causes = findings.map((finding) => causeOf(finding, window));
  const blocked = (window?.steps ?? []).filter((step) => step.error?.code === "step-blocked").map((step) => step.name);
  const blockedLines = blocked.length > 0 ? [[voice.text.incident.blocked(someOf(blocked, 5, voice))]] : [];
  return [...causeLines(causes, { saidFix }, voice), ...blockedLines];
}

function repairOf({ name, troubles, windows, failedRange }: IncidentView, voice: Voice): Repair {
  const shown = troubles.flatMap((trouble) => trouble.window ?? []);
  if (windows > 1 && failedRange)
    return rerunRepair(name, failedRange, shown.map((window) => window.runId).join(), voice);
  return shown[0] ? windowRepair(shown[0], voice) : { buttons: [] };
}

/** An alert. Its first line says what happened and its second what to do. `followUp` is a later post in its thread. */
export function presentIncident(view: IncidentView, voice: Voice, followUp = false): Doc {
  const { name, range, troubles, windows, owners } = view;
  const { text } = voice;
  const findings = troubles.flatMap((trouble) => trouble.findings);
  const rerunning = troubles.every(isRerunning);
  const icon = rerunning ? ICONS.running : findings.some(isFailure) ? ICONS.failed : WARNING;
  const summary = `${icon} ${range ? `${name} ${range}` : name}: ${whatHappened(view, voice)}`;
  const first = findings.find(isFailure) ?? findings[0];
  const fix = first && voice.explain(first.problem).fix;

  const items = troubles.flatMap((trouble) =>
    troubleLines(trouble, fix, voice).map((line) =>
      windows > 1 && trouble.window ? [`${trouble.window.label} `, ...line] : line,
    ),
  );
  const unlisted = windows - troubles.filter((trouble) => trouble.window).length;
  const only = windows === 1 ? troubles.at(-1)?.window : undefined;
  const repair = repairOf(view, voice);
  const parts: Part[] = [
    { kind: "text", lines: [[{ bold: summary }], [rerunning ? text.incident.nothingToDo : (fix ?? "")]] },
    { kind: "list", items, maxItems: 8 },
    ...note(unlisted > 0 && text.incident.earlierWindows(unlisted)),
    ...trendChart(troubles.find(({ window }) => window?.volume?.trend)?.window, voice),
    ...(only && findings.some(({ value, kind }) => value !== null && kind !== "warning")
      ? windowCounts(only, voice)
      : []),
    ...actions([...repair.buttons, ...markButton(range, findings, voice)]),
    ...note(repair.command),
    ...(followUp || owners.length === 0
      ? []
      : [{ kind: "text", lines: [owners.flatMap((id) => [{ mention: id }, " "])] } as const]),
  ];
  return { summary, parts };
}
