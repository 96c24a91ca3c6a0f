import { reachOf } from "../ledger/reach.js";
import { toIso } from "../model/clock.js";
import type { PipelineRecord } from "../model/records.js";
import type { Json } from "../model/template.js";
import { pipelineData } from "./data.js";
import { type HandedWatermarks, handedWatermarks, isExportOf, WATERMARKS } from "./definitions/exported.js";
import type { JsonObject } from "./definitions/types.js";
import { AdfError } from "./refusal.js";
import { type Scene, unfinishedRuns } from "./watch/scene.js";
import { at } from "./wire.js";

// An exported pipeline changing engines. One engine has it at a time, and the next goes on where the last stopped.

export const handoverKey = (pipeline: string): string => `handover:${pipeline}`;

async function moveTrigger({ api, context }: Scene, pipeline: string, name: string): Promise<void> {
  const [trigger, reach] = [await api.definition("triggers", name), await reachOf(context.ledger, pipeline)];
  if (!trigger || !reach || !isExportOf(pipeline, trigger.properties) || trigger.properties.runtimeState === "Started")
    return;
  const settings = trigger.properties.typeProperties as JsonObject;
  if (Date.parse(`${settings.startTime}`) >= reach) return;
  const typeProperties = { ...settings, startTime: toIso(reach) } as Json;
  await api.publish("triggers", { name, properties: { ...trigger.properties, typeProperties } }, trigger.etag);
}

async function moveWatermarks({ api, context }: Scene, name: string): Promise<void> {
  const pipeline = await api.definition("pipelines", name);
  const declared = pipeline?.properties.parameters;
  const before = at(declared, WATERMARKS, "defaultValue") as HandedWatermarks | undefined;
  if (!pipeline || !before) return;
  const defaultValue = handedWatermarks(before, await context.ledger.watermarks.of(name));
  if (JSON.stringify(defaultValue) === JSON.stringify(before)) return;
  const parameters = { ...Object(declared), [WATERMARKS]: { type: "object", defaultValue } };
  await api.publish("pipelines", { name, properties: { ...pipeline.properties, parameters } }, pipeline.etag);
}

/** The native engine went on after the export, so the trigger's start and the watermarks are brought up to date. */
export async function takeOver(scene: Scene, record: PipelineRecord): Promise<void> {
  const { name } = record;
  const { exported, triggers } = pipelineData(record);
  if (!exported || !(await scene.context.ledger.marks.get(handoverKey(name)))) return;
  await moveWatermarks(scene, name);
  for (const trigger of triggers.filter(({ isTumbling }) => isTumbling)) await moveTrigger(scene, name, trigger.name);
  await scene.record(({ store }) => store.marks.remove(handoverKey(name)));
  scene.catalog.expire("triggers");
}

/** Once the factory has nothing left to do for it. */
async function handBack(scene: Scene, record: PipelineRecord): Promise<void> {
  const { name } = record;
  if (pipelineData(record).triggers.some(({ started }) => started)) return;
  if ((await unfinishedRuns(scene)).some(({ pipeline, state }) => pipeline === name && state !== "unknown")) return;
  await scene.record(async ({ store }) => {
    const scheduledThrough = (await reachOf(store, name)) ?? null;
    await store.pipelines.save({
      name,
      engine: "native",
      factory: null,
      schedule: null,
      paused: null,
      scheduledThrough,
      engineData: null,
    });
  });
  scene.catalog.expire("triggers");
}

export async function switchEngines(scene: Scene): Promise<void> {
  for (const record of scene.pipelines.values()) {
    if (scene.context.config.pipelines.has(record.name)) await handBack(scene, record);
    else
      await takeOver(scene, record).catch((error) => {
        // An identity that may not write goes on watching. `resume` tries again, and says what it lacks.
        if (!(error instanceof AdfError)) throw error;
      });
  }
}
