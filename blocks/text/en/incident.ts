import type { FindingKind } from "../../../src/model/finding.js";
import { number } from "../numbers.js";
import { plural } from "./common.js";

export const incident = {
  stepsFailed: (failed: number, steps: number): string => `${number(failed)} of ${plural(steps, "step")} failed`,
  failedIn: (windows: number): string => `failed in ${plural(windows, "window")}`,
  failed: "failed",
  needsLook: "needs a look",
  found: {
    warning: "no rows were found",
    "stopped-trigger": "a trigger is stopped",
    vanished: "tables were left out",
    blocked: "windows are blocked",
    "runtime-offline": "a runtime is offline",
    blind: "cannot be seen",
  } as Partial<Record<FindingKind, string>>,
  troubleIn: (windows: number): string => `trouble in ${plural(windows, "window")}`,
  rerunning: "rerun in progress",
  nothingToDo: "Nothing to do until it ends; this message will show the result.",
  blocked: (steps: string): string => `Not run because of it: ${steps}`,
  earlierWindows: (windows: number): string => `and ${plural(windows, "earlier window")}`,
  recovered: "recovered",
  outage: (blame: string | null, pipelines: number): string =>
    blame === null
      ? `Outage: ${number(pipelines)} pipelines with the same error`
      : `Outage of ${blame}, ${number(pipelines)} pipelines`,
  affected: (names: string): string => `Affected: ${names}`,
  stillOpen: (duration: string): string => `still open after ${duration}`,
  pleaseAcknowledge: "Nobody has acknowledged it. Please do, if you are on it.",
  acknowledgedBy: "Acknowledged by ",
  progress: (repaired: number, left: number): string => `${plural(repaired, "window")} repaired, ${number(left)} left`,
  running: (windows: number): string => `${number(windows)} running`,
  mutedUntil: (time: string): string => `Muted until ${time}`,
  escalatedAt: (time: string): string => `Escalated at ${time}`,
  probing: (pipeline: string): string => `Trying ${pipeline} first. The rest follow if it succeeds.`,
  pacing: (released: number, total: number): string => `${number(released)} of ${number(total)} pipelines started.`,
  probeFailed: (pipeline: string): string => `Rerun all stopped: ${pipeline} did not succeed, so no other was tried.`,
  batchFailed: (untried: number): string =>
    `Rerun all stopped: a whole batch failed again, so ${plural(untried, "pipeline")} went untried.`,
  partlyResolvedBy: "Partly resolved by hand by ",
  resolvedByHand: "resolved by hand",
  setAside: "closed, with its trouble set aside",
  resolvedBy: "Resolved by ",
  withoutGoodData: (windows: number): string => `${plural(windows, "window")} left without good data.`,
  leftAsItWas: "The data was left as it was.",
  number: (id: number): string => `incident ${id}`,
  buttons: {
    rerunAll: "Rerun all",
    acknowledge: "Acknowledge",
    mute: "Mute",
    unmute: "Unmute",
    details: "Details",
    resolve: "Resolve",
  },
  templateFailed: (cause: string): string => `notify.template could not be worked out: ${cause}`,
  rowsNow: (before: string | null, after: string): string =>
    before === null ? `Now ${after}; none were recorded before.` : `From ${before} to ${after}.`,
  rowsUnchanged: (rows: string): string => `Still ${rows}.`,
  repairedBy: "Repaired by ",
  lasted: (duration: string): string => `open for ${duration}`,
  was: (cause: string): string => `It was: ${cause}`,
};
