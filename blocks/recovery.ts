import type { IncidentView } from "../src/model/views/incident.js";
import type { Doc, Line } from "./doc.js";
import { actor, duration, ICONS, note } from "./format.js";
import type { Voice } from "./voice.js";

const MAX_OLD_CAUSE = 200;

function rowsLine({ troubles, windows }: IncidentView, { text }: Voice): Line[] {
  const trouble = windows === 1 ? troubles.at(-1) : undefined;
  const after = trouble?.window?.rows ?? null;
  if (after === null) return [];
  const before = trouble?.findings[0]?.rowsBefore ?? null;
  const changed = before !== null && before !== after;
  return [[text.incident.rowsNow(changed ? text.common.rows(before) : null, text.common.rows(after))]];
}

/** A closed incident: its top message, which keeps the old cause, or with `reply` the last post in its thread. */
export function presentRecovery(view: IncidentView, voice: Voice, reply = false): Doc {
  const { incident, name, range, troubles } = view;
  const { text } = voice;
  const summary = `${ICONS.succeeded} ${range ? `${name} ${range}` : name}: ${text.incident.recovered}`;
  const repairer = troubles.find((trouble) => trouble.window?.actor)?.window?.actor;
  const cause = troubles[0]?.findings[0] && voice.explain(troubles[0].findings[0].problem).cause;
  return {
    summary,
    parts: [
      { kind: "text", lines: [[{ bold: summary }], ...rowsLine(view, voice)] },
      ...note(
        repairer && [text.incident.repairedBy, actor(repairer)],
        incident.closedAt !== null && text.incident.lasted(duration(incident.closedAt - incident.openedAt, voice)),
      ),
      ...note(!reply && cause && text.incident.was([...cause].slice(0, MAX_OLD_CAUSE).join(""))),
    ],
  };
}
