import type { Pipeline } from "../config/config.js";
import type { Moment } from "../ledger/context.js";
import type { WindowRef } from "../model/engine.js";
import type { Parameters } from "../model/records.js";
import { advanceWindow } from "./advance.js";
import { defaultParameters } from "./parameters.js";
import { type StepShape, stepShapes } from "./step-shape.js";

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

  const recorded = earlier ? await store.steps.of(windowId) : [];
  const shapes = new Map<string, StepShape>([...recorded, ...stepShapes(pipeline)].map((step) => [step.name, step]));
  const chosen = order.steps ?? [...shapes.keys()];
  for (const { name, position, role, mode, needs, connections } of chosen.flatMap((each) => shapes.get(each) ?? [])) {
    await store.steps.save({
      ...{ name, position, role, mode, needs, connections },
      windowId,
      runId: run.id,
      pipeline: pipeline.name,
      address: window.address,
      variant: JSON.stringify(parameters),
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
