import { number } from "../numbers.js";
import { plural } from "./common.js";

export const incident = {
  failed: "failed",
  stepsFailed: (failed: number, steps: number): string => `${number(failed)} of ${plural(steps, "step")} failed`,
  failedIn: (windows: number): string => `failed in ${plural(windows, "window")}`,
  needsLook: "needs a look",
  troubleIn: (windows: number): string => `trouble in ${plural(windows, "window")}`,
  rerunning: "rerun in progress",
  nothingToDo: "Nothing to do until it ends; this message will show the result.",
  blocked: (steps: string): string => `Not run because of it: ${steps}`,
  earlierWindows: (windows: number): string => `and ${plural(windows, "earlier window")}`,
  recovered: "recovered",
  rowsNow: (before: string | null, after: string): string =>
    before === null ? `Now ${after}.` : `From ${before} to ${after}.`,
  repairedBy: "Repaired by ",
  lasted: (duration: string): string => `open for ${duration}`,
  was: (cause: string): string => `It was: ${cause}`,
};
