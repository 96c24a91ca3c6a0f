import type { Moment } from "../ledger/context.js";
import type { RequestHead } from "../ledger/requests.js";
import { sumCounts } from "../model/counts.js";
import { isActive, needsRepair } from "../model/status.js";
import type { BatchView } from "../model/views/request.js";
import type { WindowSummary } from "../model/views/window.js";
import { flagsOfRequest } from "./flags.js";
import { pipelineNamed } from "./pipelines.js";
import { rangeOf } from "./range.js";
import { summarise } from "./select-windows.js";

/** Oldest first within each pipeline. */
export async function windowsOfRequest(moment: Moment, requestId: number): Promise<WindowSummary[]> {
  const records = await moment.store.windows.ofRequest(requestId);
  const windows: WindowSummary[][] = [];
  for (const name of new Set(records.map((record) => record.pipeline))) {
    const pipeline = await pipelineNamed(moment, name);
    windows.push(records.filter((record) => record.pipeline === name).map((record) => summarise(pipeline, record)));
  }
  return windows.flat();
}

async function outcomeOf(moment: Moment, request: RequestHead): Promise<BatchView["outcome"]> {
  const records = await moment.store.windows.ofRequest(request.id);
  const broken = records.filter((record) => needsRepair(record.status));
  const repairs: string[][] = [];
  for (const name of new Set(broken.map((record) => record.pipeline))) {
    const { timezone } = await pipelineNamed(moment, name);
    const own = broken.filter((record) => record.pipeline === name);
    repairs.push(["rerun", name, rangeOf(own, timezone) as string]);
  }
  const counts = records.map((record) => record.counts).filter((each) => each !== null);
  const flags = await flagsOfRequest(moment, request.id);
  // A later rerun touches the windows too, so their own times serve only a request that started no run.
  const endedAt =
    (await moment.store.runs.lastEndOf(request.id)) ??
    records.reduce((latest, record) => Math.max(latest, record.updatedAt), request.createdAt);
  return {
    counts: counts.length > 0 ? sumCounts(counts) : null,
    duration: Math.max(0, endedAt - request.createdAt),
    repairs,
    flags,
  };
}

export async function describeBatch(moment: Moment, requestId: number): Promise<BatchView> {
  const request = (await moment.store.requests.head(requestId)) as RequestHead;
  const progress = await moment.store.requests.progress(requestId);
  const sum = (figures: readonly number[]): number => figures.reduce((total, each) => total + each, 0);
  const total = sum(progress.map((each) => each.windows));
  const done = sum(progress.map((each) => (isActive(each.status) ? 0 : each.windows)));
  const rows = progress.flatMap((each) => each.rows ?? []);
  return {
    command: request.command,
    actor: request.actor,
    windows: Object.fromEntries(progress.map((each) => [each.status, each.windows])),
    total,
    done,
    rows: rows.length > 0 ? sum(rows) : null,
    outcome: done === total ? await outcomeOf(moment, request) : undefined,
  };
}
