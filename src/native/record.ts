import type { Moment } from "../ledger/context.js";
import type { QueuedStep } from "../ledger/tables.js";
import { HOUR } from "../model/clock.js";
import { type Problem, problem } from "../model/problem.js";
import type { AttemptRecord } from "../model/records.js";
import { redact } from "../model/redact.js";
import type { StepResult } from "../model/result.js";
import { advanceWindow } from "./advance.js";
import { definitionOf } from "./step-shape.js";
import { supersedeEarlier } from "./supersede.js";

const MAX_RETRY_WAIT = HOUR;

async function endAttempt(
  moment: Moment,
  step: QueuedStep,
  attempt: Pick<AttemptRecord, "outcome"> & Partial<AttemptRecord>,
  changes: Partial<QueuedStep>,
): Promise<void> {
  const { store, now } = moment;
  const startedAt = step.startedAt ?? now;
  await store.steps.addAttempt({ ...attempt, stepId: step.id, runId: step.runId, startedAt, endedAt: now });
  const ended = { attempts: step.attempts + 1, ready: false, leaseToken: null, leaseUntil: null, endedAt: now };
  await store.steps.update(step.id, { ...ended, ...changes });
  await advanceWindow(moment, step.windowId);
}

export async function recordSuccess(moment: Moment, step: QueuedStep, measured: StepResult): Promise<void> {
  const result = { ...measured, warnings: measured.warnings?.map((warning) => redact(warning, moment.config.secrets)) };
  const changes = { state: "succeeded", result, error: null, blame: null, intent: null } as const;
  await endAttempt(moment, step, { outcome: "succeeded", result }, changes);
  await supersedeEarlier(moment, step);
}

/** Transient trouble is tried again, each wait twice the last. The intent stays: the commit may have gone through. */
export async function recordFailure(moment: Moment, step: QueuedStep, cause: Problem): Promise<void> {
  const { config, now } = moment;
  const error = redact(cause, config.secrets);
  const pipeline = config.settingsOf(step.pipeline);
  const retry = definitionOf(step, pipeline)?.retry ?? pipeline.retry;
  const next: Partial<QueuedStep> =
    error.class === "transient" && step.tries < retry.count
      ? {
          state: "waiting",
          ready: true,
          notBefore: now + Math.min(retry.wait * 2 ** step.tries, Math.max(retry.wait, MAX_RETRY_WAIT)),
        }
      : { state: "failed" };
  const blame = "connection" in error.params ? String(error.params.connection) : null;
  await endAttempt(moment, step, { outcome: "failed", error }, { ...next, error, blame, tries: step.tries + 1 });
}

/** Its process died, stalled or was stopped. That is not the step's fault, so it spends no retry. */
export function recordLoss(moment: Moment, step: QueuedStep): Promise<void> {
  return endAttempt(moment, step, { outcome: "lost" }, { state: "waiting", ready: true });
}

/** Calling off a repeat leaves the step as good as its published output. */
export async function recordCancellation(moment: Moment, step: QueuedStep): Promise<void> {
  const changes: Partial<QueuedStep> =
    step.result && !step.intent
      ? { state: "succeeded", error: null }
      : { state: "cancelled", error: problem("step-cancelled", {}) };
  if (step.state === "running") return endAttempt(moment, step, { outcome: "cancelled" }, changes);
  await moment.store.steps.update(step.id, { ...changes, ready: false, endedAt: moment.now });
}
