import type { Moment } from "../../ledger/context.js";
import type { UnfinishedRun } from "../../ledger/external-runs.js";
import { HOUR, SECOND } from "../../model/clock.js";
import type { PipelineRecord, RunRecord } from "../../model/records.js";
import { runUrl } from "../api.js";
import { variantOf } from "../catalog/bindings.js";
import { pipelineData, type RunData, runData } from "../data.js";
import { amend, takeUp } from "../run-state.js";
import { controlRowsIn } from "../verdict/control-rows.js";
import type { PipelineRun } from "../wire.js";
import { type Placement, place } from "./place.js";
import { pipelineNamed, type Scene, unfinishedRuns } from "./scene.js";

/** Between this machine's clock and Azure's. */
const CLOCK_SKEW = 30 * SECOND;

/** Whether `run` is what came of a createRun whose answer was lost. */
function answers(scene: Scene, asked: UnfinishedRun, run: PipelineRun, group: RunRecord | undefined): boolean {
  const { route, intent } = runData(asked);
  if (!route || !intent || run.trigger !== null) return false;
  if (run.id === intent.requestId) return true;
  if (run.start < intent.at - CLOCK_SKEW || run.start > intent.at + HOUR) return false;
  if (route.kind === "tables") {
    const names = controlRowsIn(run.parameters)?.rows.map(({ name }) => name) ?? [];
    return run.pipeline === route.pipeline && names.length > 0 && names.every((name) => route.tables.includes(name));
  }
  if (scene.pipelines.get(run.pipeline.toLowerCase())?.name !== asked.pipeline) return false;
  if (route.kind !== "create") return route.kind === "recover" && group?.windowId === asked.windowId;
  const agrees = ([name, value]: [string, unknown]): boolean =>
    typeof value === "object" ||
    /^\*+$/.test(run.parameters[name] ?? "*") ||
    String(value).toLowerCase() === run.parameters[name]?.toLowerCase();
  return run.groupId === run.id && Object.entries(route.parameters).every(agrees);
}

function observed(scene: Scene, run: PipelineRun, pipeline: PipelineRecord): [Partial<RunRecord>, Partial<RunData>] {
  const { id, start, outcome, end, trigger, invokerId } = run;
  const variant = variantOf(pipelineData(pipeline), run.parameters);
  return [
    { state: "open", externalId: id, url: runUrl(scene.factory, id), startedAt: start, endedAt: null, error: null },
    { engine: "adf", outcome, end, trigger, invokerId, variant, isRecovery: run.groupId !== id, waiting: undefined },
  ];
}

/** A trigger with a retry policy starts the pipeline again while the window's last try is still undecided. */
function attemptAfter(scene: Scene, latest: RunRecord | undefined, run: PipelineRun): number {
  const { trigger, attempt = 1, outcome } = latest ? runData(latest) : {};
  const retries = scene.catalog.trigger(run.trigger)?.retries ?? 0;
  const wasTry = latest?.state === "open" && trigger === run.trigger && outcome !== "succeeded";
  return wasTry && attempt <= retries ? attempt + 1 : 1;
}

async function admitTo(moment: Moment, scene: Scene, windowId: number, run: PipelineRun): Promise<void> {
  const { store } = moment;
  const pipeline = pipelineNamed(scene, (await store.windows.get(windowId)).pipeline);
  if (!pipeline) return;
  const [changes, data] = observed(scene, run, pipeline);
  const latest = await store.runs.latest(windowId);
  const before = latest ? runData(latest) : {};
  const expected = latest?.externalId === null && (latest.state === "open" || latest.state === "unknown");
  const fromTrigger = before.waiting !== undefined || before.route?.kind === "trigger";
  if (expected && fromTrigger && run.trigger !== null && run.start >= latest.createdAt - CLOCK_SKEW)
    return amend(moment, latest, changes, data);
  // The newest run speaks for a window, so one that shows after its successor has nothing to add.
  if (run.start < (latest?.startedAt ?? -Infinity)) return;
  const attempt = attemptAfter(scene, latest, run);
  if (latest && attempt > 1) await amend(moment, latest, { state: "ended", endedAt: before.end ?? run.start });
  await store.runs.add({
    ...changes,
    windowId,
    state: "open",
    requestId: attempt > 1 ? latest?.requestId : null,
    imported: run.end !== null && run.end < scene.watch.since,
    engineData: { ...data, attempt },
    createdAt: run.start,
  });
  await takeUp(moment, windowId, null);
  await store.windows.refresh(windowId, moment.now);
}

const isNews = (known: RunRecord | undefined, run: PipelineRun): boolean =>
  !known || (known.state === "open" && !runData(known).outcome && (run.outcome !== null || known.startedAt === null));

/** Records what a page of runs adds to the ledger. Gives back those whose window cannot be told yet. */
export async function admit(scene: Scene, page: readonly PipelineRun[]): Promise<PipelineRun[]> {
  const { externalRuns } = scene.context.ledger;
  for (const run of page) if (!scene.seen.get(run.id)?.run.outcome) scene.seen.set(run.id, { run, at: scene.now });
  const roots = page.filter(({ isChild }) => !isChild);
  const known = await externalRuns.withIds(roots.flatMap(({ id, groupId }) => [id, groupId]));
  const news = roots.filter((run) => isNews(known.get(run.id), run)).sort((a, b) => a.start - b.start);
  if (news.length === 0) return [];

  const unanswered = (await unfinishedRuns(scene)).filter((run) => run.externalId === null && runData(run).intent);
  const adopted = new Map<string, UnfinishedRun>();
  const places = new Map<string, Placement & { pipeline: string }>();
  const undecided: PipelineRun[] = [];
  for (const run of news.filter(({ id }) => !known.has(id))) {
    const index = unanswered.findIndex((asked) => answers(scene, asked, run, known.get(run.groupId)));
    if (index >= 0) adopted.set(run.id, unanswered.splice(index, 1)[0] as UnfinishedRun);
    if (index >= 0 || known.has(run.groupId)) continue;
    await scene.discover(run.pipeline, run.trigger);
    const pipeline = scene.pipelines.get(run.pipeline.toLowerCase());
    const placement = pipeline && (await place(scene, pipeline, run));
    if (placement) places.set(run.id, { ...placement, pipeline: pipeline.name });
    else if (pipeline) undecided.push(run);
  }

  await scene.record(async (moment) => {
    const { store, now } = moment;
    for (const run of news) {
      const family = await store.externalRuns.withIds([run.id, run.groupId]);
      const own = family.get(run.id) ?? adopted.get(run.id);
      const placed = places.get(run.id);
      if (own) {
        const pipeline = pipelineNamed(scene, (await store.windows.get(own.windowId)).pipeline);
        if (pipeline) await amend(moment, own, ...observed(scene, run, pipeline));
        continue;
      }
      const windowId =
        family.get(run.groupId)?.windowId ??
        (placed && (await store.windows.open(placed.pipeline, placed.window, now, placed.event)).id);
      if (windowId !== undefined) await admitTo(moment, scene, windowId, run);
    }
  });
  return undecided;
}
