import type { RunQueryFilter } from "@azure/arm-datafactory";
import type { Moment } from "../../ledger/context.js";
import { SECOND } from "../../model/clock.js";
import { problem } from "../../model/problem.js";
import type { Period } from "../../model/window.js";
import { pipelineData, runData } from "../data.js";
import { abandon, amend } from "../run-state.js";
import type { TriggerRun } from "../wire.js";
import { type Scene, unfinishedRuns } from "./scene.js";
import { ofTrigger } from "./trigger-runs.js";

// Tumbling windows that have no pipeline run: they wait their turn, wait on a dependency, or gave up waiting.

const NOT_STARTED: RunQueryFilter = { operand: "Status", operator: "NotIn", values: ["Succeeded", "Running"] };

async function admitWaiting(moment: Moment, scene: Scene, found: TriggerRun, period: Period): Promise<void> {
  const { store, now } = moment;
  const trigger = scene.catalog.trigger(found.trigger);
  const pipeline = scene.pipelines.get(trigger?.targets[0]?.pipeline.toLowerCase() ?? "");
  if (!trigger || !pipeline) return;
  const event = pipelineData(pipeline).triggers[0]?.name === trigger.name ? "" : trigger.name;
  const { id: windowId } = await store.windows.open(pipeline.name, { ...period, address: period.start }, now, event);
  let run = await store.runs.latest(windowId);
  const { waiting, route } = run ? runData(run) : {};
  const isExpected = run?.externalId === null && (run.state === "open" || run.state === "unknown");
  const over = found.state === "failed" || found.state === "cancelled";
  const same = waiting ? waiting.triggerRunId === found.id : route?.kind === "trigger" && !over;
  if (!run || !isExpected || !same) {
    if (run && (waiting?.triggerRunId === found.id || found.at <= run.createdAt)) return;
    const imported = over && found.at < scene.watch.since;
    run = await store.runs.add({ windowId, state: "open", imported, createdAt: found.at });
  }
  const seen = { triggerRunId: found.id, at: found.at, blocked: found.state === "blocked" };
  const outcome = found.state === "failed" || found.state === "cancelled" ? found.state : null;
  await amend(moment, run, { state: "open" }, { engine: "adf", waiting: seen, trigger: trigger.name, outcome });
  if (outcome === "cancelled") await abandon(moment, run, "cancelled");
  if (outcome === "failed")
    await abandon(moment, run, "ended", problem("adf-window-not-started", { trigger: trigger.name }, "unknown"));
}

export async function readWaiting(scene: Scene, range: Period, filters: RunQueryFilter[] = []): Promise<void> {
  if (![...scene.catalog.triggers.values()].some(({ isTumbling }) => isTumbling)) return;
  const found = await scene.api.triggerRuns(range, [...filters, NOT_STARTED]);
  const unstarted = found.filter(({ runIds, state }) => runIds.length === 0 && state !== "running");
  if (unstarted.length === 0) return;
  await scene.record(async (moment) => {
    for (const each of unstarted) if (each.window) await admitWaiting(moment, scene, each, each.window);
  });
}

/** A query may find a trigger run only by its first timestamp, so what became of a waiting one is asked again. */
export async function recheckWaiting(scene: Scene): Promise<void> {
  const earliest = new Map<string, number>();
  for (const run of await unfinishedRuns(scene)) {
    const { waiting, trigger } = runData(run);
    if (!waiting || !trigger || run.state !== "open") continue;
    if (scene.catalog.trigger(trigger)) earliest.set(trigger, Math.min(waiting.at, earliest.get(trigger) ?? Infinity));
    else await scene.record((moment) => abandon(moment, run, "cancelled"));
  }
  for (const [trigger, at] of earliest)
    await readWaiting(scene, { start: at - SECOND, end: scene.now }, [ofTrigger(trigger)]);
}
