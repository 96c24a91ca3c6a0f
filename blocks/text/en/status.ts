import { number } from "../numbers.js";
import { plural } from "./common.js";

export const status = {
  allWell: (pipelines: number): string =>
    pipelines === 1 ? "1 pipeline, no trouble" : `${number(pipelines)} pipelines, no trouble`,
  inTrouble: (troubled: number, pipelines: number): string =>
    `${number(troubled)} of ${plural(pipelines, "pipeline")} ${troubled === 1 ? "needs" : "need"} attention`,
  withGaps: (gappy: number, pipelines: number): string =>
    `${number(gappy)} of ${plural(pipelines, "pipeline")} ${gappy === 1 ? "has" : "have"} gaps`,
  noneOpen: (pipelines: number): string => `${plural(pipelines, "pipeline")}, no open trouble`,
  lookedBack: (days: number): string => `checked for gaps in the last ${days} days`,
  needsAttention: "Rowcall needs attention",
  noPipelines: "No pipelines yet. Add one under `pipelines`, or a factory under `factories`.",
  pipeline: "Pipeline",
  window: "Window",
  paused: "paused",
  muted: "muted",
  noRuns: "no runs yet",
  noWindow: (when: string): string => `No window is due in ${when}.`,
  next: (time: string): string => `next due ${time}`,
  timesIn: (timezone: string): string => `times in ${timezone}`,
  backfillMissing: "Backfill missing",
  flagged: "flagged",
};
