import type { IncidentView } from "../src/model/views/incident.js";
import type { Button } from "./doc.js";
import { markButton } from "./flags.js";
import { commandButton, typed } from "./format.js";
import { findingsOf, isOutage } from "./incident-state.js";
import { type Repair, rerunRepair, windowRepair } from "./repair.js";
import type { Voice } from "./voice.js";

const MAX_RESUMES = 3;

/** One for each stopped trigger. The alert's own text has the command. */
function resumeButtons(view: IncidentView, { text }: Voice): Button[] {
  const names = findingsOf(view).flatMap(({ state, problem }) =>
    state === "open" && problem.code === "adf-trigger-stopped" ? problem.params.pipelines.slice(0, 1) : [],
  );
  return [...new Set(names)]
    .slice(0, MAX_RESUMES)
    .map((name, index) =>
      commandButton(
        text.incident.buttons.resume(name),
        { words: ["resume", name] },
        index === 0 ? "primary" : undefined,
      ),
    );
}

export function incidentRepair(view: IncidentView, voice: Voice): Repair {
  const { incident, name, troubles, windows, failedRange, seen, rollout } = view;
  if (isOutage(view)) {
    if (!failedRange || rollout?.state === "going") return { buttons: [] };
    const words = ["rerun", "--incident", String(incident.id)];
    const button = commandButton(voice.text.incident.buttons.rerunAll, { words, seen }, "primary");
    return { buttons: [button], command: typed(words, voice) };
  }
  if (windows > 1 && failedRange) return rerunRepair(name, failedRange, seen, voice);
  const latest = troubles.find(({ window }) => window)?.window;
  return latest ? windowRepair(latest, voice) : { buttons: resumeButtons(view, voice) };
}

export function acknowledgeButtons({ incident }: IncidentView, { text }: Voice): Button[] {
  if (incident.acknowledgedBy !== null) return [];
  // Two people who click together are one request, so the second learns who was first.
  return [commandButton(text.incident.buttons.acknowledge, { words: ["ack", String(incident.id)], seen: "" })];
}

/** Everything that can be done about an open incident, the repair first. */
export function incidentButtons(view: IncidentView, voice: Voice): Button[] {
  const { buttons } = voice.text.incident;
  const value = String(view.incident.id);
  const repairs = incidentRepair(view, voice).buttons;
  return [
    ...repairs.filter(({ url }) => !url),
    ...markButton(view.range, findingsOf(view), voice),
    ...acknowledgeButtons(view, voice),
    { label: buttons.details, action: "details", value },
    view.mutedUntil === null
      ? { label: buttons.mute, action: "mute", value }
      : commandButton(buttons.unmute, { words: ["unmute", value] }),
    { label: buttons.resolve, action: "resolve", value },
    ...repairs.filter(({ url }) => url),
  ];
}
