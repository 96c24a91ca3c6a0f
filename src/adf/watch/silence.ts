import type { Moment } from "../../ledger/context.js";
import type { UnfinishedRun } from "../../ledger/external-runs.js";
import { type Instant, MINUTE } from "../../model/clock.js";
import type { FindingDraft, FindingKind, FindingScope } from "../../model/finding.js";
import { type Problem, problem } from "../../model/problem.js";
import type { WindowRecord } from "../../model/records.js";
import { isGood } from "../../model/status.js";
import { joinWords } from "../../model/words.js";
import { windowLabel } from "../../windows/label.js";
import { type TriggerFacts, unlessDenied } from "../catalog/catalog.js";
import { runData } from "../data.js";
import { type Scene, unfinishedRuns } from "./scene.js";

// Trouble that fails no run.

/** Deployments stop triggers for a few minutes. */
const STOPPED_FOR = 15 * MINUTE;

const commandOf = ({ context }: Scene): string => context.config.slack?.command ?? "/pipeline";

function report(
  { store, now }: Moment,
  scope: FindingScope,
  kind: FindingKind,
  found: readonly [string | null, Problem][],
): Promise<void> {
  const drafts = found.map(([value, cause]): FindingDraft => ({ kind, severity: "severe", value, problem: cause }));
  return store.findings.reconcile({ scope, kinds: [kind], drafts }, now);
}

export function reportBlind(moment: Moment, factory: string, cause: Problem | undefined): Promise<void> {
  return report(moment, { factory }, "blind", cause ? [[null, cause]] : []);
}

const pipelinesOf = ({ pipelines }: Scene, { targets }: TriggerFacts): string[] =>
  targets.flatMap(({ pipeline }) => pipelines.get(pipeline.toLowerCase())?.name ?? []);

/** A trigger that was running and was not stopped by `pause`. */
export async function checkTriggers(scene: Scene): Promise<void> {
  const { catalog, watch, now, key } = scene;
  const expected = new Map<string, Instant | null>();
  const stopped: [string, Problem][] = [];
  for (const trigger of catalog.triggers.values()) {
    const { name, started, schedule } = trigger;
    const pipelines = pipelinesOf(scene, trigger);
    if (started) expected.set(name, null);
    if (started || !Object.hasOwn(watch.expected, name) || !pipelines[0] || (schedule?.end ?? Infinity) < now) continue;
    const since = watch.expected[name] ?? now;
    expected.set(name, since);
    const params = { trigger: name, pipelines, command: commandOf(scene), pipeline: joinWords([pipelines[0]]) };
    if (now - since >= STOPPED_FOR) stopped.push([name, problem("adf-trigger-stopped", params)]);
  }
  await scene.record((moment) => report(moment, { factory: key }, "stopped-trigger", stopped));
  await scene.updateWatch({ expected: Object.fromEntries(expected) });
}

export async function checkRuntimes(scene: Scene): Promise<void> {
  const offline: [string, Problem][] = [];
  for (const runtime of scene.catalog.selfHostedRuntimes) {
    if ((await unlessDenied(scene.api.runtimeState(runtime), "")) === "Offline")
      offline.push([runtime, problem("adf-runtime-offline", { runtime }, "transient")]);
  }
  await scene.record((moment) => report(moment, { factory: scene.key }, "runtime-offline", offline));
}

/** The window that Data Factory holds against a waiting one. Its own verdict counts here, not Rowcall's. */
async function blockerOf({ store }: Moment, scene: Scene, run: UnfinishedRun): Promise<WindowRecord | undefined> {
  const window = await store.windows.get(run.windowId);
  for (const { trigger, offset, size } of scene.catalog.trigger(runData(run).trigger)?.dependsOn ?? []) {
    const upstream = scene.catalog.trigger(trigger);
    const [pipeline] = upstream ? pipelinesOf(scene, upstream) : [];
    const start = window.start + offset;
    const period = { start, end: start + (size ?? window.end - window.start) };
    for (const other of pipeline ? await store.windows.around(pipeline, period) : []) {
      const last = (await store.runs.of(other.id)).findLast((each) => runData(each).trigger && each.state !== "open");
      if (other.end > start && last && runData(last).outcome !== "succeeded") return other;
    }
  }
  return undefined;
}

export async function checkBlocked(scene: Scene): Promise<void> {
  const waiting = (await unfinishedRuns(scene)).filter((run) => run.state === "open" && runData(run).waiting);
  const standing = (await scene.context.ledger.findings.open()).filter(
    ({ kind, factory }) => kind === "blocked" && factory === scene.key,
  );
  const names = new Set([...waiting, ...standing].map(({ pipeline }) => pipeline as string));
  if (names.size === 0) return;
  await scene.record(async (moment) => {
    for (const pipeline of names) {
      const own = waiting.filter((run) => run.pipeline === pipeline);
      let blocker: WindowRecord | undefined;
      for (const run of own) if (runData(run).waiting?.blocked) blocker ??= await blockerOf(moment, scene, run);
      const found: [null, Problem][] = [];
      if (blocker) {
        const timezone = (await moment.store.pipelines.get(blocker.pipeline))?.schedule?.timezone ?? "UTC";
        const behind = joinWords([blocker.pipeline, windowLabel(blocker, timezone)]);
        const all = isGood(blocker.status);
        const repair = `${commandOf(scene)} rerun ${behind}${all ? " --all" : ""}`;
        found.push([null, problem("adf-windows-blocked", { windows: own.length, behind, repair })]);
      }
      await report(moment, { pipeline, factory: scene.key }, "blocked", found);
    }
  });
}
