import { randomUUID } from "node:crypto";
import { runGraph } from "./graph.js";
import type { PipelineRun, Recovery } from "./records.js";
import { badRequest, Refusal } from "./refusal.js";
import { openRun } from "./run-record.js";
import type { Values } from "./script.js";
import type { Triggers } from "./triggers.js";
import type { World } from "./world.js";

export interface CreateRunOptions {
  readonly parameters?: Values | undefined;
  readonly referencePipelineRunId?: string | undefined;
  readonly isRecovery?: boolean;
  readonly startFromFailure?: boolean;
  readonly startActivityName?: string | undefined;
  readonly requestId?: string | undefined;
}

export function createRun(world: World, triggers: Triggers, name: string, options: CreateRunOptions): PipelineRun {
  const { behaviour, runs, runsByRequest } = world;
  const { requestId, referencePipelineRunId: referenceId } = options;
  const pipeline = world.entities.find("pipelines", name)?.definition ?? badRequest(`Entity ${name} not found`);
  const repeated = requestId === undefined ? undefined : runsByRequest.get(requestId);
  if (repeated && behaviour.repeatedRequestId === "same-run") return repeated;
  if (repeated && behaviour.repeatedRequestId === "conflict") {
    throw new Refusal(409, "Conflict", `Run ${repeated.runId} already exists.`);
  }
  const reference = referenceId === undefined ? undefined : runs.get(referenceId);
  if (referenceId !== undefined && reference?.pipeline.name !== pipeline.name) {
    badRequest(`Pipeline ${name} has no run ${referenceId}.`);
  }
  const recovery = reference && options.isRecovery ? { of: reference, from: startingPoint(options) } : undefined;
  const run = openRun(world, runGraph, {
    pipeline,
    parameters: reference?.parameters ?? options.parameters ?? {},
    invoker: { type: "Manual", name: "Manual", id: randomUUID().replaceAll("-", ""), time: world.timeline.now },
    runId: behaviour.runIdFromRequestId && !repeated ? requestId : undefined,
    recovery,
  });
  if (requestId !== undefined) runsByRequest.set(requestId, run);
  if (recovery && behaviour.recoveryRepairsWindow) {
    run.onEnd.push(() => {
      if (run.status === "Succeeded") triggers.repairWindowOf(run);
    });
  }
  return run;
}

function startingPoint({ startActivityName, startFromFailure }: CreateRunOptions): Recovery["from"] {
  if (startActivityName) return { activity: startActivityName };
  return startFromFailure ? "failure" : "start";
}
