import { ROWCALL } from "../src/model/request.js";
import type { IncidentView } from "../src/model/views/incident.js";
import type { Doc, Line } from "./doc.js";
import { actor, duration, ICONS, note } from "./format.js";
import { findingsOf, incidentSubject } from "./incident-state.js";
import { clip } from "./render/plain.js";
import type { Voice } from "./voice.js";

const MAX_OLD_CAUSE = 200;
const BY_HAND = "✋";

function rowsLines({ outcome }: IncidentView, { text }: Voice): Line[] {
  const { rowsBefore = null, rowsAfter = null } = outcome ?? {};
  if (rowsAfter === null) return [];
  const after = text.common.rows(rowsAfter);
  if (rowsBefore === rowsAfter) return [[text.incident.rowsUnchanged(after)]];
  return [[text.incident.rowsNow(rowsBefore === null ? null : text.common.rows(rowsBefore), after)]];
}

function byHandLines({ incident, windows, repaired }: IncidentView, { text }: Voice): Line[] {
  const { resolvedBy, note: written } = incident;
  if (resolvedBy === ROWCALL) return windows > repaired ? [[text.incident.withoutGoodData(windows - repaired)]] : [];
  const data = windows > repaired ? text.incident.withoutGoodData(windows - repaired) : text.incident.leftAsItWas;
  const who: Line[] = resolvedBy ? [[text.incident.resolvedBy, actor(resolvedBy), written ? `: ${written}` : ""]] : [];
  return [[data], ...who];
}

/** A closed incident: its top message, which keeps the old cause, or with `reply` the last post in its thread. */
export function presentRecovery(view: IncidentView, voice: Voice, reply = false): Doc {
  const { incident, outcome } = view;
  const { text } = voice;
  const recovered = incident.resolvedBy === null && !outcome?.dismissed;
  const setAside = view.troubles.some(({ window }) => window?.volume?.marked)
    ? text.checks.wasExpected
    : text.incident.setAside;
  const resolved = incident.resolvedBy === ROWCALL ? text.incident.removed : text.incident.resolvedByHand;
  const byHand = incident.resolvedBy === null ? setAside : resolved;
  const subject = incidentSubject(view, voice);
  const summary = recovered
    ? `${ICONS.succeeded} ${subject}: ${text.incident.recovered}`
    : `${BY_HAND} ${subject}: ${byHand}`;
  const repairers = (outcome?.repairers ?? []).flatMap((id, index) => [index > 0 ? " " : "", actor(id)]);
  const [first] = findingsOf(view);
  return {
    summary,
    parts: [
      { kind: "text", lines: [[{ bold: summary }], ...(recovered ? rowsLines : byHandLines)(view, voice)] },
      ...note(
        recovered && repairers.length > 0 && [text.incident.repairedBy, ...repairers],
        incident.closedAt !== null && text.incident.lasted(duration(incident.closedAt - incident.openedAt, voice)),
      ),
      ...note(!reply && first && text.incident.was(clip(voice.explain(first.problem).cause, MAX_OLD_CAUSE))),
    ],
  };
}
