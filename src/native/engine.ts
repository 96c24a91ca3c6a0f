import type { Pipeline } from "../config/config.js";
import type { Context, Moment } from "../ledger/context.js";
import type { Store } from "../ledger/ledger.js";
import type { Instant } from "../model/clock.js";
import type { Engine, Order, Plan, PlanItem, Work } from "../model/engine.js";
import { BACKFILL, LIVE } from "../model/records.js";
import { advanceWindow } from "./advance.js";
import { enqueueRun } from "./enqueue.js";
import { isCancellable, planNative } from "./plan.js";
import { recordCancellation } from "./record.js";
import { Runner } from "./runner.js";
import { Scheduler } from "./scheduler.js";

/** Marks a window that a person started, which the schedule's own windows may overlap. */
const MANUAL = "manual";

async function cancel(moment: Moment, windowId: number): Promise<number> {
  const steps = (await moment.store.steps.of(windowId)).filter(isCancellable);
  // Waiting steps first, or the end of a running one would release them.
  for (const step of steps.toSorted((a, b) => Number(a.state === "running") - Number(b.state === "running"))) {
    await recordCancellation(moment, step);
  }
  await advanceWindow(moment, windowId);
  return windowId;
}

export class NativeEngine implements Engine<Store> {
  private readonly scheduler: Scheduler;
  private readonly runner: Runner;

  constructor(private readonly context: Context) {
    this.scheduler = new Scheduler(context);
    this.runner = new Runner(context);
  }

  get rowsInFlight(): number {
    return this.runner.rowsInFlight;
  }

  plan(order: Order, store: Store, now: Instant): Promise<Plan> {
    return planNative({ config: this.context.config, store, now }, this.pipelineOf(order), order);
  }

  async apply({ order, items }: Plan, store: Store, requestId: number, now: Instant): Promise<number[]> {
    const moment = { config: this.context.config, store, now };
    const pipeline = this.pipelineOf(order);
    if (order.kind === "pause" || order.kind === "resume") {
      await store.pipelines.save({ name: pipeline.name, engine: "native", paused: order.kind === "pause" });
      this.scheduler.lookAgain(pipeline);
      return [];
    }
    const carryOut = ({ window, steps, parameters, underway }: PlanItem): Promise<number> | number => {
      if (underway) return window.id as number;
      if (order.kind === "cancel") return cancel(moment, window.id as number);
      const event = order.kind === "run" && pipeline.schedule.kind !== "tumbling" ? MANUAL : undefined;
      const priority = order.kind === "backfill" ? BACKFILL : LIVE;
      const { allowFewer } = order;
      return enqueueRun(moment, pipeline, { window, event, steps, priority, requestId, parameters, allowFewer });
    };
    const ids: number[] = [];
    for (const item of items) ids.push(await carryOut(item));
    return ids;
  }

  async tick(now: Instant, work: Work): Promise<void> {
    if (work.requestId === undefined) await this.scheduler.tick(now);
    await this.runner.tick(now, work);
  }

  idle(): Promise<void> {
    return this.runner.idle();
  }

  stop(grace: number): Promise<void> {
    return this.runner.stop(grace);
  }

  private pipelineOf(order: Order): Pipeline {
    return this.context.config.settingsOf(order.pipeline);
  }
}
