import type { Instant } from "../../src/model/clock.js";
import type { Json } from "../../src/model/template.js";
import { type ActivityRun, hasEnded, type PipelineRun } from "./records.js";
import type { ActivityError, Values } from "./script.js";

/** The last attempt at one place in a run. */
export interface ActivityTruth {
  readonly pipeline: string;
  readonly runId: string;
  readonly activity: string;
  readonly type: string;
  readonly item: Json | undefined;
  readonly input: Values;
  readonly userProperties: Values;
  readonly status: string;
  readonly attempts: number;
  readonly output: Values | null;
  readonly error: ActivityError | undefined;
}

/** What really happened in a run and all its children, whatever the API lets on. */
export interface RunTruth {
  readonly runId: string;
  readonly groupId: string;
  readonly pipeline: string;
  readonly parameters: Values;
  /** `Manual`, or the trigger's name. */
  readonly invokedBy: string;
  readonly start: Instant;
  /** As the service reports it, which may be `Succeeded` although `failed` is not empty. */
  readonly status: string;
  /** The run and every child, awaited or not, has ended. */
  readonly ended: boolean;
  readonly childRunIds: readonly string[];
  /** Really executed, containers included. */
  readonly ran: readonly ActivityTruth[];
  /** Taken over from the run that this one recovers. */
  readonly reused: readonly ActivityTruth[];
  /** Failed after all retries, and not merely because something inside it did. */
  readonly failed: readonly ActivityTruth[];
}

export function truthOf(root: PipelineRun): RunTruth {
  const runs = family(root);
  const last = runs.flatMap(({ places }) => [...places.values()]);
  const where = (test: (record: ActivityRun) => boolean): ActivityTruth[] => last.filter(test).map(activityTruth);
  return {
    runId: root.runId,
    groupId: root.group[0]?.runId ?? root.runId,
    pipeline: root.pipeline.name,
    parameters: root.parameters,
    invokedBy: root.invoker.name,
    start: root.start,
    status: root.status,
    ended: runs.every(hasEnded),
    childRunIds: runs.slice(1).map(({ runId }) => runId),
    ran: where(({ execution }) => execution === "ran"),
    reused: where(({ execution }) => execution === "reused"),
    failed: where(({ status, inherited }) => (status === "Failed" || status === "TimedOut") && !inherited),
  };
}

function family(run: PipelineRun): PipelineRun[] {
  return [run, ...run.children.flatMap(family)];
}

function activityTruth(record: ActivityRun): ActivityTruth {
  const { run, activity, item, input, userProperties, status, attempt, output, error } = record;
  const place = { pipeline: run.pipeline.name, runId: run.runId, activity: activity.name, type: activity.type };
  return { ...place, item, input, userProperties, status, attempts: attempt, output: output(), error };
}
