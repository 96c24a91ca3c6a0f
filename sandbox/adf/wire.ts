import { createHash } from "node:crypto";
import { DateTime } from "luxon";
import type { Instant } from "../../src/model/clock.js";
import type { Json } from "../../src/model/template.js";
import { type ActivityRun, hasEnded, type PipelineRun, type TriggerRun, type Version } from "./records.js";
import type { Values } from "./script.js";
import type { World } from "./world.js";

// Run records as the service sends them.

const MASK = "**********";

export function pipelineRunBody(world: World, { record: run, status, at }: Version<PipelineRun>): Values {
  const { behaviour } = world;
  const hasEnd = hasEnded({ status }) && (status !== "Cancelled" || behaviour.cancelledRunsHaveEnd);
  return {
    id: `${world.id.toUpperCase()}/pipelineruns/${run.runId}`,
    runId: run.runId,
    debugRunId: null,
    runGroupId: run.group[0]?.runId ?? run.runId,
    pipelineName: run.pipeline.name,
    parameters: parametersOf(run),
    invokedBy: invokedBy(world, run),
    runStart: timestamp(run.start),
    runEnd: hasEnd ? timestamp(at) : null,
    durationInMs: hasEnd ? at - run.start : null,
    status,
    message: status === "Queued" ? null : status === "Failed" ? run.message : "",
    ...(behaviour.era === 2024 ? { pipelineReturnValue: hasEnd ? run.returnValue : {} } : {}),
    lastUpdated: timestamp(at),
    annotations: run.pipeline.properties.annotations ?? [],
    runDimension: {},
    isLatest: run.group.at(-1) === run,
  };
}

export function leavesRecord({ behaviour }: World, { execution }: ActivityRun): boolean {
  if (execution === "reused") return behaviour.recovery !== "no-records";
  return execution === "ran" || behaviour.skippedRecords;
}

export function activityStatus({ behaviour }: World, { record, status }: Version<ActivityRun>): string {
  return record.execution === "reused" && behaviour.recovery === "skipped-records" ? "Skipped" : status;
}

export function activityRunBody(world: World, version: Version<ActivityRun>): Values {
  const { behaviour } = world;
  const { record, at } = version;
  const { activity, run, attempt } = record;
  const ended = hasEnded(version);
  const secured = (side: "Input" | "Output", value: Json): Json => {
    if (!activity.policy?.[`secure${side}`]) return value;
    return behaviour.securePlaceholder === "null" ? null : { [`Secure${side}`]: MASK };
  };
  const error = (ended && record.error) || { errorCode: "", message: "", failureType: "" };
  const hashed = behaviour.iterationHashes && record.iteration !== "";
  const retryAttempt = { "null-then-1": attempt - 1 || null, "from-1": attempt, "always-null": null };
  return {
    activityRunEnd: ended ? timestamp(at) : null,
    activityName: activity.name,
    activityRunStart: timestamp(record.start),
    activityType: activity.type,
    durationInMs: ended ? at - record.start : null,
    retryAttempt: retryAttempt[behaviour.retryAttempt],
    error: { ...error, target: activity.name, details: error.errorCode ? [] : "" },
    activityRunId: record.id,
    iterationHash: hashed ? createHash("sha256").update(record.iteration).digest("hex").slice(0, 32) : "",
    input: secured("Input", record.input),
    linkedServiceName: activity.linkedServiceName?.referenceName ?? "",
    output: ended || record.child ? secured("Output", record.output()) : null,
    userProperties: record.userProperties,
    pipelineName: run.pipeline.name,
    pipelineRunId: run.runId,
    status: activityStatus(world, version),
    recoveryStatus: record.execution === "reused" && behaviour.recovery === "reused-marked" ? "Reused" : "None",
    integrationRuntimeNames: activity.type === "Copy" ? ["defaultintegrationruntime"] : null,
    executionDetails: null,
    id: `${world.id.toUpperCase()}/pipelineruns/${run.runId}/activityruns/${record.id}`,
  };
}

export function triggerRunBody({ behaviour }: World, { record, status, at }: Version<TriggerRun>): Values {
  const format = behaviour.era === 2020 ? "M/d/yyyy h:mm:ss a" : "MM/dd/yyyy HH:mm:ss";
  const date = (instant: Instant): string =>
    DateTime.fromMillis(instant, { zone: "utc", locale: "en-US" }).toFormat(format);
  const { window } = record;
  const started = status.startsWith("Waiting") ? [] : record.runs.filter(({ start }) => start <= at);
  return {
    triggerName: record.trigger,
    triggerRunId: record.id,
    triggerType: record.type,
    triggerRunTimestamp: timestamp(record.start),
    status,
    message: status === "Failed" ? record.message : null,
    properties: {
      TriggerTime: date(record.start),
      ...(window ? { windowStartTime: date(window.start), windowEndTime: date(window.end) } : {}),
      ...(record.type === "ScheduleTrigger" ? { ScheduleTime: date(record.start) } : {}),
    },
    triggeredPipelines: Object.fromEntries(started.map(({ pipeline, runId }) => [pipeline.name, runId])),
    groupId: record.groupId,
    dependencyStatus: {},
  };
}

export function timestamp(instant: Instant): string {
  return new Date(instant).toISOString().replace("Z", "0000Z");
}

function parametersOf({ parameters, pipeline }: PipelineRun): Values {
  const entries = Object.entries(parameters).flatMap(([name, value]) => {
    if (value === null) return [];
    if (/^securestring$/i.test(pipeline.properties.parameters?.[name]?.type ?? "")) return [[name, MASK]];
    if (typeof value === "boolean") return [[name, value ? "True" : "False"]];
    return [[name, typeof value === "string" ? value : JSON.stringify(value)]];
  });
  return Object.fromEntries(entries);
}

function invokedBy({ behaviour }: World, { invoker: { id, name, type }, parent }: PipelineRun): Values {
  if (behaviour.invokedBy === "bare") {
    return { id: createHash("sha256").update(id).digest("hex").slice(0, 32), name, invokedByType: type };
  }
  const above = parent && { pipelineName: parent.pipeline.name, pipelineRunId: parent.runId };
  return { id, name, invokedByType: type, ...above };
}
