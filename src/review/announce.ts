import type { Moment } from "../ledger/context.js";
import { batchKey } from "../model/subject.js";
import type { UnderReview } from "./check.js";

/** Good news and progress. Trouble goes through incidents. */
export async function announce({ store, now }: Moment, { window, run, settings }: UnderReview): Promise<void> {
  if (!run || run.imported) return;
  const { channel, success } = settings.notify;
  const batches = (await store.requests.following(window.id)).filter((request) => request.batch);
  for (const { id } of batches)
    await store.outbox.want({ key: batchKey(id), subject: { kind: "batch", requestId: id }, channel }, now);

  if (window.status !== "succeeded" || batches.some(({ id }) => id === run.requestId)) return;
  // Whoever asked for a run hears how it went, whatever the pipeline's setting.
  if (success !== "each" && run.requestId === null) return;
  const key = `window:${window.id}:${run.id}`;
  const findings = await store.findings.standing({ windowId: window.id });
  if (findings.some(({ severity }) => severity === "severe")) return store.outbox.revise(key);
  await store.outbox.want({ key, subject: { kind: "window", windowId: window.id }, channel }, now);
}
