import type { Moment } from "../ledger/context.js";
import { fail } from "../model/problem.js";
import type { WindowRecord } from "../model/records.js";
import { isTimed } from "../model/schedule.js";
import { mapInTurns } from "../model/turns.js";
import type { WindowSummary } from "../model/views/window.js";
import type { Period, Window } from "../model/window.js";
import { windowLabel } from "../windows/label.js";
import { lastDueWindows, MAX_WINDOWS_PER_REQUEST, windowsAddressedIn } from "../windows/schedule.js";
import { resolveWhen, type When } from "../windows/when.js";
import type { KnownPipeline } from "./pipelines.js";

const byAddress = (a: Window, b: Window): number => a.address - b.address;

export function summarise({ name, timezone }: KnownPipeline, record: WindowRecord): WindowSummary {
  const { id, start, end, address, status, rows, counts } = record;
  return { id, start, end, address, status, rows, counts, pipeline: name, label: windowLabel(record, timezone) };
}

async function withUnrecorded(
  { store }: Moment,
  pipeline: KnownPipeline,
  records: readonly WindowRecord[],
  due: readonly Window[],
): Promise<WindowSummary[]> {
  // Most due windows are among the records in hand, which saves two queries for each of a thousand pipelines.
  const ends = new Map(records.filter(({ event }) => event === "").map(({ start, end }) => [start, end]));
  const doubtful = due.filter(({ start, end }) => ends.get(start) !== end);
  const uncovered = await store.windows.uncovered(pipeline.name, doubtful);
  const outcomeOf = await store.outcomes.of(pipeline.name, uncovered);
  const unrecorded = await mapInTurns(uncovered, (window): WindowSummary => {
    const beforeHistory = pipeline.engine === "adf" && window.end < (pipeline.knownSince ?? Infinity);
    const status = outcomeOf(window) ?? (beforeHistory ? "unknown" : "missing");
    const label = windowLabel(window, pipeline.timezone);
    return { ...window, status, rows: null, counts: null, pipeline: pipeline.name, label };
  });
  return [...(await mapInTurns(records, (record) => summarise(pipeline, record))), ...unrecorded].sort(byAddress);
}

/** The latest windows, oldest first, with those that are due and never ran. */
export async function recentWindows(moment: Moment, pipeline: KnownPipeline, count: number): Promise<WindowSummary[]> {
  const { schedule, knownSince } = pipeline;
  const records = await moment.store.windows.latest(pipeline.name, count);
  // Factories are full of triggers that were stopped long ago, whose windows nobody misses.
  if (!isTimed(schedule) || (pipeline.engine === "adf" && pipeline.paused))
    return withUnrecorded(moment, pipeline, records, []);
  // Nothing was expected of a schedule before its start, or, lacking one, before it was first seen.
  const since = pipeline.engine === "native" && schedule.start !== undefined ? -Infinity : (knownSince ?? Infinity);
  const due = lastDueWindows(schedule, moment.now, count).filter((window) => window.end > since);
  return (await withUnrecorded(moment, pipeline, records, due)).slice(-count);
}

export async function windowsIn(moment: Moment, pipeline: KnownPipeline, range: Period): Promise<WindowSummary[]> {
  const { schedule } = pipeline;
  const limit = MAX_WINDOWS_PER_REQUEST;
  const due = isTimed(schedule) ? windowsAddressedIn(schedule, range, moment.now, limit) : [];
  const records = await moment.store.windows.addressedIn(pipeline.name, range, limit + 1);
  if (records.length > limit) fail("too-many-runs", { pipeline: pipeline.name, limit });
  return withUnrecorded(moment, pipeline, records, due);
}

/** The windows that someone means by `when`, oldest first. A time of day inside a tumbling window means that window. */
export async function selectWindows(moment: Moment, pipeline: KnownPipeline, when: When): Promise<WindowSummary[]> {
  const range = resolveWhen(when, pipeline.timezone, moment.now);
  if (range.kind === "last") return recentWindows(moment, pipeline, 1);
  const windows = await windowsIn(moment, pipeline, range);
  if (windows.length > 0 || !range.precise || pipeline.schedule.kind !== "tumbling") return windows;
  const [before] = await moment.store.windows.latest(pipeline.name, 1, { before: range.start });
  return before && before.end > range.start ? [summarise(pipeline, before)] : [];
}
