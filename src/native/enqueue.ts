import type { Pipeline } from "../config/config.js";
import type { Moment } from "../ledger/context.js";
import type { QueuedStep } from "../ledger/tables.js";
import type { Instant } from "../model/clock.js";
import type { WindowRef } from "../model/engine.js";
import type { Parameters } from "../model/records.js";
import { advanceWindow } from "./advance.js";
import { defaultParameters } from "./parameters.js";
import { frozenOf } from "./setting.js";
import { type StepShape, stepShapes } from "./step-shape.js";
import { EACH, TABLE_LIST } from "./tables/table.js";

export interface RunOrder {
  readonly window: WindowRef;
  readonly event?: string;
  /** Null: every step in the configuration. */
  readonly steps: readonly string[] | null;
  readonly priority: number;
  readonly requestId?: number;
  /** Absent: those of the window's last run, or else the defaults. */
  readonly parameters?: Parameters;
  readonly allowFewer?: boolean;
  /** Incremental steps that have succeeded take the rows that came since, where a rerun repeats their range. */
  readonly anew?: boolean;
}

/** What the step's last run recorded that does not hold for this one. */
function leftBehind(step: QueuedStep | undefined, { anew }: RunOrder, now: Instant): Partial<QueuedStep> {
  // A person has decided that it did not take effect.
  if (step?.state === "unknown") return { intent: null };
  if (step?.mode !== "incremental") return {};
  // What may be committed belongs to the watermark that it was taken from.
  if (step.intent) return { mode: step.mode, variant: step.variant };
  if (!anew || !step.result) return {};
  return { result: null, engineData: { table: frozenOf(step).table, ingestedAt: now } };
}

/** Records a run and queues its steps. Gives the window's id. */
export async function enqueueRun(moment: Moment, pipeline: Pipeline, order: RunOrder): Promise<number> {
  const { store, now } = moment;
  const { window, priority } = order;
  const windowId = window.id ?? (await store.windows.open(pipeline.name, window, now, order.event)).id;
  const earlier = await store.runs.latest(windowId);
  const parameters = { ...defaultParameters(pipeline), ...(order.parameters ?? earlier?.parameters) };
  const run = await store.runs.add({
    windowId,
    requestId: order.requestId,
    state: "queued",
    parameters,
    allowFewer: order.allowFewer ?? false,
    createdAt: now,
  });

  const recorded = new Map((earlier ? await store.steps.of(windowId) : []).map((step) => [step.name, step]));
  const shapes = new Map<string, StepShape>(recorded);
  for (const shape of stepShapes(pipeline, parameters)) shapes.set(shape.name, shape);
  const chosen = new Set(order.steps ?? shapes.keys());
  const list = recorded.get(TABLE_LIST);
  const onlyRepairs = order.steps !== null && Boolean(list?.result);
  // The list is read again first, since the repair may have been to a table's entry.
  if ([...chosen].some((name) => shapes.get(name)?.group === EACH) && list?.state !== "running") chosen.add(TABLE_LIST);
  for (const shape of [...chosen].flatMap((name) => shapes.get(name) ?? [])) {
    const { name, position, role, mode, needs, group, connections, variant } = shape;
    await store.steps.save({
      ...{ name, position, role, mode, needs, group, connections, variant },
      ...leftBehind(recorded.get(name), order, now),
      ...(role === "bookkeeping" && { engineData: { onlyRepairs } }),
      windowId,
      runId: run.id,
      pipeline: pipeline.name,
      address: window.address,
      state: "waiting",
      ready: needs.length === 0,
      priority,
      notBefore: 0,
      tries: 0,
    });
  }
  await advanceWindow(moment, windowId);
  return windowId;
}
