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
  earlierRows: "a step that did not finish shows the rows of its last good run",
  noValues: "No row has a value in the counted field. Check its name and letter case.",
  rerunFailed: "Rerun failed",
  runIt: "Run it",
  copyAgain: "Run again",
  keepPublished: "Keep the published copy",
  replaceAnyway: "Replace it anyway",
  openRun: "Open the run",
};
