import { needsRepair } from "../src/model/status.js";
import type { WindowView } from "../src/model/views/window.js";
import type { Button, Span } from "./doc.js";
import { commandButton, typed } from "./format.js";
import type { Voice } from "./voice.js";

/** The buttons that put something right, and the command that does the same as the first. */
export interface Repair {
  readonly buttons: readonly Button[];
  readonly command?: Span;
}

export function rerunRepair(pipeline: string, range: string, seen: string | undefined, voice: Voice): Repair {
  const words = ["rerun", pipeline, range];
  return {
    buttons: [commandButton(voice.text.window.rerunFailed, { words, seen }, "primary")],
    command: typed(words, voice),
  };
}

function choices(window: WindowView, voice: Voice): Repair {
  const { pipeline, label, status, steps } = window;
  const { text } = voice;
  const seen = String(window.runId);
  const failed = steps.filter((step) => step.state === "failed");
  const offer = (title: string, words: readonly string[], ...others: Button[]): Repair => ({
    buttons: [...others, commandButton(title, { words, seen }, others.length > 0 ? "danger" : "primary")],
    command: typed(words, voice),
  });
  if (status === "missing") return offer(text.window.runIt, ["backfill", pipeline, label]);
  const unclear = steps.find((step) => step.error?.code === "action-unclear");
  if (status === "unknown" && unclear) {
    const done = commandButton(text.tables.markDone, { words: ["cancel", pipeline, label], seen });
    return offer(text.window.runIt, ["rerun", pipeline, label, "--step", unclear.name], done);
  }
  if (status === "unknown") return offer(text.window.runIt, ["rerun", pipeline, label, "--all"]);
  if (failed.length > 0 && failed.every((step) => step.error?.code === "fewer-rows")) {
    const keep = commandButton(text.window.keepPublished, { words: ["cancel", pipeline, label], seen });
    return offer(text.window.replaceAnyway, ["rerun", pipeline, label, "--allow-fewer"], keep);
  }
  if (needsRepair(status) || failed.length > 0) return rerunRepair(pipeline, label, seen, voice);
  if (status === "running" && window.findings.some(({ kind }) => kind === "slow"))
    return { buttons: [commandButton(text.checks.cancelRun, { words: ["cancel", pipeline, label], seen }, "danger")] };
  // Copying again would bring the same changed columns.
  const doubtful =
    status === "succeeded" && window.findings.some(({ kind, severity }) => severity === "severe" && kind !== "schema");
  return doubtful ? offer(text.window.copyAgain, ["rerun", pipeline, label, "--all"]) : { buttons: [] };
}

export function windowRepair(window: WindowView, voice: Voice): Repair {
  const { buttons, command } = choices(window, voice);
  const link = window.url ? [{ label: voice.text.window.openRun, action: "link", url: window.url }] : [];
  return { buttons: [...buttons, ...link], command };
}
