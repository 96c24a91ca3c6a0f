import type { IncidentView } from "../src/model/views/incident.js";
import type { Doc, Input, Part } from "./doc.js";
import { note } from "./format.js";
import { incidentHeadline } from "./incident-state.js";
import { type BackfillEntries, openButton } from "./screen.js";
import type { Voice } from "./voice.js";

const input = (name: string, label: string, control: Input["control"], initial?: string): Input => ({
  kind: "input",
  name,
  label,
  control,
  initial,
});

export function presentBackfillForm({ pipeline, first, last, all }: BackfillEntries, { text }: Voice): Doc {
  const words = text.screens.backfill;
  return {
    summary: words.title,
    parts: [
      input("pipeline", words.pipeline, "search", pipeline),
      input("first", words.first, "date", first),
      input("last", words.last, "date", last),
      { ...input("all", words.succeeded, "checkbox", String(all)), option: words.all },
      ...note(words.hint),
    ],
  };
}

/** The plan, or the reason why there is none, with a way back to the form as it was filled in. */
export function withWayBack(doc: Doc, entries: BackfillEntries, { text }: Voice): Doc {
  const back = openButton(text.screens.backfill.change, { ...entries, kind: "backfill" });
  const buttons = doc.parts.flatMap((part) => (part.kind === "actions" ? part.buttons : []));
  const rest = doc.parts.filter(({ kind }) => kind !== "actions");
  return { ...doc, parts: [...rest, { kind: "actions", buttons: [...buttons, back] }] };
}

function about(view: IncidentView, voice: Voice): Part {
  return { kind: "text", lines: [[{ bold: incidentHeadline(view, voice) }]] };
}

export function presentMuteForm(view: IncidentView, voice: Voice): Doc {
  const words = voice.text.screens.mute;
  return {
    summary: words.title,
    parts: [about(view, voice), input("duration", words.duration, "text", "1h"), ...note(words.hint)],
  };
}

export function presentResolveForm(view: IncidentView, voice: Voice): Doc {
  const words = voice.text.screens.resolve;
  return {
    summary: words.title,
    parts: [about(view, voice), { ...input("note", words.note, "text"), optional: true }, ...note(words.hint)],
  };
}

export function presentSearchForm(query: string | undefined, { text }: Voice): Doc {
  const words = text.screens.search;
  return { summary: words.title, parts: [{ ...input("query", words.query, "text", query), optional: true }] };
}
