import { presentBatch } from "../../../blocks/batch.js";
import { presentDigest } from "../../../blocks/digest.js";
import type { Doc } from "../../../blocks/doc.js";
import { presentFirstLook, presentNotDone } from "../../../blocks/factory.js";
import { presentIncident } from "../../../blocks/incident.js";
import { presentProblem } from "../../../blocks/notice.js";
import { presentRecovery } from "../../../blocks/recovery.js";
import { voiceFor } from "../../../blocks/voice.js";
import { presentWindow } from "../../../blocks/window.js";
import type { Moment } from "../../ledger/context.js";
import { isActive } from "../../model/status.js";
import type { Subject } from "../../model/subject.js";
import type { IncidentView } from "../../model/views/incident.js";
import { describeBatch } from "../../views/batch.js";
import { describeDigest } from "../../views/digest.js";
import { describeFirstLook } from "../../views/first-look.js";
import { describeIncident } from "../../views/incident.js";
import { windowById } from "../../views/window.js";

export interface Composed {
  readonly doc: Doc;
  /** Progress that the next revision will replace. It is edited sparingly, and a webhook waits for the end. */
  readonly interim?: boolean;
  /** How much settled trouble it names. A webhook cannot edit, so it posts again when this grows. */
  readonly weight?: number;
}

function weightOf({ troubles }: IncidentView, wave: string): number {
  const settled = troubles.filter(({ window }) => !window || !isActive(window.status));
  return settled.flatMap(({ findings }) => findings).filter((finding) => finding.wave === wave).length;
}

/** The message for a subject, from the state that it is in now. */
export async function compose(moment: Moment, subject: Subject): Promise<Composed> {
  const voice = voiceFor(moment.config, "slack");
  switch (subject.kind) {
    case "window":
      return { doc: presentWindow(await windowById(moment, subject.windowId), voice) };
    case "batch": {
      const view = await describeBatch(moment, subject.requestId);
      return { doc: presentBatch(view, voice), interim: !view.outcome };
    }
    case "incident": {
      const view = await describeIncident(moment, subject.incidentId);
      if (view.incident.closedAt !== null) return { doc: presentRecovery(view, voice) };
      return { doc: presentIncident(view, voice), weight: weightOf(view, view.incident.firstWave) };
    }
    case "more-trouble": {
      const view = await describeIncident(moment, subject.incidentId, subject.wave);
      return { doc: presentIncident(view, voice, true), weight: weightOf(view, subject.wave) };
    }
    case "recovery":
      return { doc: presentRecovery(await describeIncident(moment, subject.incidentId), voice, true) };
    case "digest":
      return { doc: presentDigest(await describeDigest(moment, subject.span), voice) };
    case "first-look":
      return { doc: presentFirstLook(await describeFirstLook(moment, subject.factory), voice) };
    case "not-done":
      return { doc: presentNotDone(subject.command, subject.problem, voice) };
    case "notice":
      return { doc: presentProblem(subject.problem, voice) };
  }
}
