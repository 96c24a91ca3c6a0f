import { number } from "../numbers.js";
import { plural } from "./common.js";

const span = (first: number, last: number): string =>
  first === last ? number(first) : `${number(first)}–${number(last)}`;

export const screens = {
  lists: {
    errors: "Trouble",
    steps: "Steps",
    values: "Counts",
    windows: "Windows",
    incidents: "Incidents",
    pipelines: "Pipelines",
  },
  range: (list: string, first: number, last: number): string => `${list} ${span(first, last)}`,
  pageOf: (list: string, first: number, last: number, total: number): string =>
    `${list} ${span(first, last)} of ${number(total)}`,
  loading: "One moment…",
  notOpened: "Slack did not open the dialog in time, so nothing was done. Click again.",
  details: "Details",
  open: "Open",
  status: "Status",
  help: "Help",
  refresh: "Refresh",
  allWindows: "‹ All windows",
  allIncidents: "All incidents",
  past: "(no longer open)",
  continued: "(continued)",
  incident: (id: number): string => `Incident ${id}`,
  opened: (time: string): string => `opened ${time}`,
  closed: (time: string): string => `closed ${time}`,
  openIncidents: (count: number): string => plural(count, "open incident"),
  noIncidents: "No open incidents",
  asOf: (time: string): string => `As of ${time}`,
  atWork: "Running now",
  stepsDone: (done: number, steps: number): string => `${number(done)} of ${plural(steps, "step")}`,
  waiting: (windows: number): string => `${plural(windows, "window")} waiting`,
  search: {
    open: "Find a pipeline…",
    title: "Find a pipeline",
    submit: "Find",
    query: "Name, or part of it",
    found: (query: string, count: number): string =>
      count > 0 ? `${plural(count, "pipeline")} like “${query}”` : `No pipeline is named like “${query}”`,
    clear: "Show all",
  },
  backfill: {
    open: "Backfill…",
    title: "Backfill",
    submit: "Show the plan",
    pipeline: "Pipeline",
    first: "First day",
    last: "Last day",
    succeeded: "Windows that succeeded",
    all: "Run them again too",
    hint: "Both days are included, in the pipeline's time zone. Nothing runs until you confirm the plan.",
    change: "‹ Change",
  },
  mute: {
    title: "Mute",
    submit: "Mute",
    duration: "For how long",
    hint: "Such as 30m, 4h or 2d. Every pipeline in this incident is muted but keeps running. A summary follows.",
  },
  resolve: {
    title: "Resolve",
    submit: "Resolve",
    note: "Note",
    hint: "This closes the incident and repairs no data. The note is shown in its thread.",
  },
};
