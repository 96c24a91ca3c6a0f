import { createHash } from "node:crypto";
import type { Config, Pipeline } from "../config/config.js";
import type { Connection } from "../config/schema/connections.js";
import type { Step } from "../config/schema/steps.js";
import { evaluateParts, evaluateText } from "../expressions/evaluate.js";
import { evaluatePath } from "../expressions/path.js";
import { runScope } from "../expressions/scope.js";
import type { QueuedStep } from "../ledger/tables.js";
import type { Instant } from "../model/clock.js";
import type { RunRecord, WindowRecord } from "../model/records.js";
import type { Job } from "./worker/operations.js";

/** What a step's first attempt settles for all that follow. */
export interface Frozen {
  readonly ingestedAt: Instant;
  readonly path?: string;
  /** The `to.path` that `path` came from. */
  readonly template?: string;
}

export interface JobInput {
  readonly config: Config;
  readonly pipeline: Pipeline;
  readonly definition: Step;
  readonly window: WindowRecord;
  readonly run: RunRecord;
  readonly step: QueuedStep;
  /** When the window first began to run. */
  readonly ingestedAt: Instant;
  readonly attemptId: string;
}

/** Derived, not drawn, so that a load is recognised even by a Rowcall that has lost its state. */
function loadIdOf({ pipeline, start, end, event }: WindowRecord, step: string): string {
  return createHash("sha256")
    .update(JSON.stringify([pipeline, start, end, event, step]))
    .digest("hex")
    .slice(0, 32);
}

export function buildJob(input: JobInput): { readonly job: Job; readonly frozen: Frozen } {
  const { config, pipeline, definition, window, run, step, attemptId } = input;
  const { from, to } = definition;
  const earlier = step.engineData as Frozen | null;
  const ingestedAt = earlier?.ingestedAt ?? input.ingestedAt;
  const { timezone } = pipeline.schedule;
  const loadId = loadIdOf(window, step.name);
  const scope = runScope({
    pipeline: pipeline.name,
    runId: loadIdOf(window, ""),
    window,
    timezone,
    parameters: run.parameters,
    ingestedAt,
    now: ingestedAt,
  });
  const evaluated = <Value>(
    template: string | undefined,
    by: (text: string, within: typeof scope) => Value,
  ): Value | undefined => (template === undefined ? undefined : by(template, scope));
  const connection = (name: string): Connection => config.connections.get(name) as Connection;

  // A corrected path takes effect as long as nothing can have been published under the old one.
  const keepsPath = earlier?.path !== undefined && (earlier.template === to.path || step.result || step.intent);
  const frozen: Frozen = keepsPath
    ? earlier
    : { ingestedAt, path: evaluated(to.path, evaluatePath), template: to.path };
  const job: Job = {
    loadId,
    attemptId,
    window: { start: window.start, end: window.end },
    timezone,
    countBy: definition.countBy ?? pipeline.countBy,
    from: {
      ...from,
      connection: connection(from.connection),
      container: evaluated(from.container, evaluateText),
      table: evaluated(from.table, evaluateText),
      path: evaluated(from.path, evaluatePath),
      query: evaluated(from.query, evaluateParts),
    },
    to: {
      ...to,
      connection: connection(to.connection),
      table: evaluated(to.table, evaluateText),
      path: to.path === undefined ? undefined : frozen.path,
    },
  };
  return { job, frozen };
}
