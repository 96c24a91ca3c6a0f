import type { Context } from "../ledger/context.js";
import { countOf } from "../model/counts.js";
import { fail } from "../model/problem.js";
import type { StepResult } from "../model/result.js";
import type { Claim } from "./claim.js";
import type { JobControl } from "./worker/job.js";
import type { WorkerProcess } from "./worker/process.js";

/** Sources change: a document that is edited leaves its window, so a repeat can hold less than the first copy. */
function refuseFewerRows(next: StepResult, published: StepResult): void {
  if (next.rows === null || published.rows === null) return;
  if (next.rows < published.rows)
    fail("fewer-rows", { rows: next.rows, published: published.rows, value: null }, "data");
  const { counts } = next;
  if (!counts) return;
  for (const [value, rows] of Object.entries(published.counts ?? {})) {
    if (countOf(counts, value) < rows)
      fail("fewer-rows", { rows: countOf(counts, value), published: rows, value }, "data");
  }
}

/**
 * Read, stage, verify, record the intent, commit. Gives what was published,
 * or nothing if the step was taken away before it could be.
 */
export async function attempt(
  context: Context,
  { token, step, job, allowFewer }: Claim,
  worker: WorkerProcess,
  control: JobControl,
): Promise<StepResult | undefined> {
  const wasCommitted = (receipt: string): Promise<boolean> => worker.call("isCommitted", { job, receipt }, control);
  if (step.intent && (await wasCommitted(step.intent.receipt))) return step.intent.result;

  const intent = await worker.call("stage", job, control);
  let committing = false;
  try {
    control.signal.throwIfAborted();
    if (step.mode && step.result && !allowFewer) refuseFewerRows(intent.result, step.result);
    committing = await context.ledger.transaction(async (store) => {
      if (!(await store.queue.heldBy(token))) return false;
      await store.steps.update(step.id, { intent });
      return true;
    });
  } finally {
    // What cannot be discarded now is cleared by the next attempt.
    if (!committing) await worker.call("discard", token).catch(() => {});
  }
  if (!committing) return undefined;

  try {
    await worker.call("commit", token, { signal: control.signal });
  } catch (error) {
    // The commit may have gone through and only its answer been lost.
    if (!(await wasCommitted(intent.receipt).catch(() => false))) throw error;
  }
  return intent.result;
}
