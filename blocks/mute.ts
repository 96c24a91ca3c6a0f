import type { MuteSummary } from "../src/model/mute.js";
import type { Doc } from "./doc.js";
import { actor, duration, note, someOf } from "./format.js";
import type { Voice } from "./voice.js";

export function presentMuteEnded({ names, actor: id, lasted, troubles, open }: MuteSummary, voice: Voice): Doc {
  const { oncall } = voice.text;
  const summary = `🔔 ${oncall.muteEnded(someOf(names, 3, voice))}`;
  const meanwhile = troubles > 0 ? oncall.muteTroubles(troubles) : oncall.quietMute;
  const now = open > 0 ? oncall.muteOpen(open) : oncall.muteClear;
  return {
    summary,
    parts: [
      { kind: "text", lines: [[{ bold: summary }], [`${meanwhile} ${now}`]] },
      ...note([oncall.mutedBy, actor(id)], duration(lasted, voice)),
    ],
  };
}
