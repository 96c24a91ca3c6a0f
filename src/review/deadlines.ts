import { lateness } from "../checks/lateness.js";
import type { Moment } from "../ledger/context.js";
import { HOUR, type Instant, MINUTE } from "../model/clock.js";
import type { Finding } from "../model/finding.js";
import { problem } from "../model/problem.js";
import type { WindowRecord } from "../model/records.js";
import { ROWCALL } from "../model/request.js";
import { isTimed, type TimedSchedule } from "../model/schedule.js";
import { isActive } from "../model/status.js";
import type { Window } from "../model/window.js";
import { type KnownPipeline, knownPipelines } from "../views/pipelines.js";
import { lastDueWindows } from "../windows/schedule.js";

/** Without `checks.deadline` nobody knows how long a window may take, but it must have begun by then. */
const BEGIN_WITHIN = HOUR;
/** Of the windows of one pipeline whose deadlines passed while nobody was looking. */
const MAX_AT_ONCE = 50;
/** No trigger and no poll is more punctual than this. */
const LEAST_DEADLINE = MINUTE;
const MARK = "deadlines";

interface Checked {
  /** By factory, with "" for the native engine: deadlines up to here have been looked at. */
  readonly through: [factory: string, at: Instant][];
  /** When each pipeline was last seen to be paused or stopped. What fell due by then was not expected. */
  readonly halted: [pipeline: string, at: Instant][];
}

/** The windows whose deadline came after `from` and before now, oldest first. */
function overdue(schedule: TimedSchedule, deadline: number, from: Instant, now: Instant): Window[] {
  const last = (count: number): Window[] =>
    lastDueWindows(schedule, now - deadline - 1, count).filter(({ end }) => end + schedule.delay + deadline >= from);
  const two = last(2);
  return two.length < 2 ? two : last(MAX_AT_ONCE);
}

/** A rerun or a backfill is somebody's decision, and has no deadline. */
async function isFirstTry({ store }: Moment, window: WindowRecord): Promise<boolean> {
  const [run, ...others] = await store.runs.of(window.id);
  const request = run?.requestId ? await store.requests.head(run.requestId) : undefined;
  return others.length === 0 && (!request || request.actor === ROWCALL);
}

/** The window's record, if it is late and nothing else has been said about why. */
async function lateRecord(moment: Moment, pipeline: KnownPipeline, window: Window): Promise<WindowRecord | undefined> {
  const { store, now } = moment;
  const record = await store.windows.find(pipeline.name, window);
  if (!record) {
    // The native scheduler opens every window itself, or says which it left out.
    if (pipeline.engine === "native" || (await store.windows.unrecorded(pipeline.name, [window])).length === 0) return;
    return store.windows.open(pipeline.name, window, now);
  }
  if (record.status === "missing") return record;
  const isTimely = !isActive(record.status) || pipeline.settings.checks.deadline === undefined;
  return isTimely || !(await isFirstTry(moment, record)) ? undefined : record;
}

async function raise(moment: Moment, pipeline: KnownPipeline, window: WindowRecord, deadline: number): Promise<void> {
  const { store, now } = moment;
  const dueAt = window.end + (pipeline.schedule as TimedSchedule).delay;
  const late = lateness({ dueAt, started: window.status !== "missing", finished: false }, deadline, now);
  const scope = { windowId: window.id, pipeline: pipeline.name, factory: pipeline.factory };
  const standing = await store.findings.standing(scope);
  if (!late || standing.some(({ kind }) => kind === "failure" || kind === "blocked")) return;

  // Windows that are late one after another are one piece of news.
  const [previous] = await store.windows.latest(pipeline.name, 1, { before: window.address });
  const before = previous ? await store.findings.standing({ windowId: previous.id }) : [];
  const wave = before.find(({ kind }) => kind === "late")?.wave ?? `late:${now}`;
  const cause = problem(late.kind === "late" ? "window-late" : "window-missing", { deadline }, "unknown");
  const drafts = [{ kind: "late", severity: "severe", problem: cause } as const];
  await store.findings.reconcile({ scope, kinds: ["late"], drafts, wave }, now, standing);
}

function deadlineOf({ engine, settings: { checks } }: KnownPipeline): number | undefined {
  if (checks.deadline !== undefined) return Math.max(checks.deadline, LEAST_DEADLINE);
  return engine === "adf" && checks.sensitivity !== "off" ? BEGIN_WITHIN : undefined;
}

/** Raises the windows whose deadline has passed since the last look, or since `watchingSince` if there was none. */
export async function checkDeadlines(moment: Moment, watchingSince: Instant): Promise<void> {
  const { config, store, now } = moment;
  const checked = await store.marks.get<Checked>(MARK);
  const [through, halted] = [new Map(checked?.through), new Map(checked?.halted)];
  const alerts = await store.findings.severe();
  const having = (kind: Finding["kind"], key: "factory" | "pipeline") =>
    new Set(alerts.flatMap((finding) => (finding.kind === kind ? (finding[key] ?? []) : [])));
  const [blind, stopped] = [having("blind", "factory"), having("stopped-trigger", "pipeline")];

  for (const pipeline of await knownPipelines(moment)) {
    const { name, schedule, factory, knownSince } = pipeline;
    const deadline = deadlineOf(pipeline);
    if (deadline === undefined || !isTimed(schedule) || blind.has(factory ?? "")) continue;
    if (pipeline.paused || stopped.has(name)) halted.set(name, now);
    const expectedAfter = Math.max(halted.get(name) ?? -Infinity, knownSince ?? -Infinity);
    for (const window of overdue(schedule, deadline, through.get(factory ?? "") ?? watchingSince, now)) {
      const record = window.end + schedule.delay > expectedAfter && (await lateRecord(moment, pipeline, window));
      if (record) await raise(moment, pipeline, record, deadline);
    }
  }
  // A factory that is out of sight is judged, for all that time, once it is seen again.
  const looked = ["", ...Object.keys(config.factories)].map((factory): [string, Instant] => [
    factory,
    blind.has(factory) ? (through.get(factory) ?? watchingSince) : now,
  ]);
  await store.marks.set(MARK, { through: looked, halted: [...halted] } satisfies Checked);
}
