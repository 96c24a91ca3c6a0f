import { plural } from "./common.js";

export const window = {
  value: "Value",
  step: "Step",
  status: "Status",
  rows: "Rows",
  tries: "Tries",
  change: "Change",
  newValue: "new",
  versus: (change: string, label: string): string => `${change} against ${label}`,
  took: (duration: string): string => `took ${duration}`,
  requestUnits: (units: string): string => `${units} RU`,
  steps: (steps: number): string => plural(steps, "step"),
  neverRan: "It is due and never ran.",
  rerunFailed: "Rerun failed",
  runIt: "Run it",
  copyAgain: "Run again",
  keepPublished: "Keep the published copy",
  replaceAnyway: "Replace it anyway",
  openRun: "Open the run",
};
