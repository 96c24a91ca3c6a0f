import type { Behaviour } from "./behaviour.js";
import type { Entities } from "./entities.js";
import type { Faults } from "./faults.js";
import type { PipelineRun, Tracked, TriggerRun, Version } from "./records.js";
import type { Script, Values } from "./script.js";
import type { Task, Timeline } from "./timeline.js";

/** The state of one factory. */
export interface World {
  readonly name: string;
  readonly id: string;
  readonly timeline: Timeline;
  readonly behaviour: Behaviour;
  readonly faults: Faults;
  readonly entities: Entities;
  readonly script: Script;
  readonly globalParameters: Values;
  readonly strictExpressions: boolean;
  /** Expressions that could not be worked out from the scripted outputs. */
  readonly unevaluated: Set<string>;
  readonly runs: Map<string, PipelineRun>;
  readonly runsByRequest: Map<string, PipelineRun>;
  /** Runs not yet ended, for each pipeline that limits its concurrency. */
  readonly queues: Map<string, PipelineRun[]>;
  readonly triggerRuns: Map<string, TriggerRun>;
  /** Every version in order of time: the index behind queries by `lastUpdated`. */
  readonly runLog: Version<PipelineRun>[];
  readonly triggerLog: Version<TriggerRun>[];
}

export function setStatus<Subject extends Tracked<Subject>>(
  { timeline, faults }: World,
  record: Subject,
  status: string,
  log?: Version<Subject>[],
): void {
  const version = {
    record,
    status,
    at: timeline.now,
    shownAt: timeline.now + faults.lateBy,
    serial: timeline.nextSerial(),
  };
  record.status = status;
  record.versions = record.versions.concat(version);
  log?.push(version);
}

/** Waits until `arrange` calls back, or the run is cancelled. */
export function* waitUnlessCancelled(run: PipelineRun, arrange: (done: () => void) => void): Task<void> {
  if (run.status === "Canceling") return;
  yield (wake) => {
    const done = (): void => {
      if (run.sleepers.delete(done)) wake();
    };
    run.sleepers.add(done);
    arrange(done);
  };
}

export function sleep({ timeline }: World, run: PipelineRun, duration: number): Task<void> {
  return waitUnlessCancelled(run, (done) => timeline.at(timeline.now + duration, done));
}
