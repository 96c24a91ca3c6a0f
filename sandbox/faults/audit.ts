import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import pg from "pg";
import { isActive } from "../../src/model/status.js";
import { dailyFile, FILE_SYSTEM } from "../daily-copy.js";
import type { Rig } from "./rig.js";
import { documentsOf } from "./surroundings.js";
import { alarmName, dayName, type Sink } from "./workload.js";

type FileSink = Exclude<Sink, "warehouse">;

const everyDay = ({ days }: Rig): number[] => Array.from({ length: days }, (_, day) => day);

const alarmsDue = ({ workload: { alarms = [] }, startedAt, clock }: Rig): string[] =>
  alarms.flatMap((after, index) => (startedAt + after <= clock.now() ? [alarmName(index)] : []));

/** How many windows of `users` are in. */
export async function windowsCopied(rig: Rig): Promise<number> {
  return (await (await rig.ledger()).windows.withStatus(["succeeded"], "users")).length;
}

/** The posts about a pipeline, thread replies included. */
export function postsAbout({ slack }: Rig, pipeline: string): number {
  return slack.messages().filter(({ text }) => text.includes(pipeline)).length;
}

async function isAtRest(rig: Rig): Promise<boolean> {
  const ledger = await rig.ledger();
  const ended = async (pipeline: string): Promise<number> =>
    (await ledger.windows.latest(pipeline, rig.days)).filter(({ status }) => !isActive(status)).length;
  if ((await ended("users")) < rig.days) return false;
  for (const alarm of alarmsDue(rig)) if ((await ended(alarm)) === 0) return false;
  const unreviewed = [...(await ledger.windows.dueForReview(1)), ...(await ledger.findings.dueForReview(1))];
  return unreviewed.length === 0 && (await ledger.outbox.backlog()) === 0;
}

/** Waits until all that is due has ended and been reported. */
export function comeToRest(rig: Rig, hurry = 1): Promise<void> {
  return rig.until("all work has ended and been reported", () => isAtRest(rig), hurry);
}

/** Every name under the sink's folder, hidden ones included. */
export async function filesIn({ around, folder, container }: Rig, sink: FileSink): Promise<string[]> {
  if (sink !== "disk") return around.lake.list(FILE_SYSTEM, `${sink}/${container}/`);
  const root = join(folder, "data");
  return readdirSync(join(root, sink), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => relative(root, join(parentPath, name)));
}

/** Sorted, since partitions interleave. */
export async function linesOf({ around, folder, container }: Rig, sink: FileSink, day: number): Promise<string[]> {
  const path = `${sink}/${dailyFile(container, dayName(day))}`;
  const bytes = sink === "disk" ? readFileSync(join(folder, "data", path)) : await around.lake.read(FILE_SYSTEM, path);
  return gunzipSync(bytes).toString().trimEnd().split("\n").sort();
}

async function auditFiles(rig: Rig, sink: FileSink): Promise<void> {
  const wanted = everyDay(rig).map((day) => `${sink}/${dailyFile(rig.container, dayName(day))}`);
  assert.deepEqual((await filesIn(rig, sink)).sort(), wanted);
  for (const day of everyDay(rig)) {
    const source = documentsOf(day).map((document) => JSON.stringify(document));
    const isWhole = (await linesOf(rig, sink, day)).join("\n") === source.sort().join("\n");
    assert.ok(isWhole, `${dayName(day)} in the ${sink} differs from its source`);
  }
}

async function auditTable(rig: Rig): Promise<void> {
  const client = new pg.Client(rig.warehouse);
  await client.connect();
  const { rows } = await client.query("select id from users").finally(() => client.end());
  const ids = (from: object[]): string[] => from.map((row) => (row as { id: string }).id).sort();
  assert.deepEqual(ids(rows), ids(everyDay(rig).flatMap(documentsOf)));
}

export function tallyAlerts(rig: Rig): { owed: number; lost: number; doubled: number } {
  const owed = alarmsDue(rig);
  const tags = rig.slack.messages().flatMap(({ metadata }) => (metadata ? [metadata.event_payload.tag] : []));
  const twice = owed.filter((alarm) => postsAbout(rig, alarm) > 1).length;
  return {
    owed: owed.length,
    lost: owed.filter((alarm) => postsAbout(rig, alarm) === 0).length,
    // Any message counts, not only alerts.
    doubled: Math.max(twice, tags.length - new Set(tags).size),
  };
}

/** What must hold after any fault. `mayAlert` allows for a fault that is itself worth an alert. */
export async function audit(rig: Rig, { mayAlert = false } = {}): Promise<void> {
  const ledger = await rig.ledger();
  const windows = await ledger.windows.latest("users", rig.days + 1);
  const steps = (await Promise.all(windows.map(({ id }) => ledger.steps.of(id)))).flat();
  const errors = steps.flatMap(({ error }) => error ?? []);
  assert.deepEqual(errors, []);
  assert.deepEqual(
    windows.map(({ status }) => status),
    everyDay(rig).map(() => "succeeded"),
  );
  for (const sink of rig.workload.sinks ?? ["lake"])
    await (sink === "warehouse" ? auditTable(rig) : auditFiles(rig, sink));

  const { lost, doubled } = tallyAlerts(rig);
  assert.deepEqual({ lost, doubled }, { lost: 0, doubled: 0 });
  // Incidents are numbered from 1, and each has a message.
  const alerts = await Promise.all(
    rig.slack.messages().map(async (_, index) => (await ledger.findings.ofIncident(index + 1)).at(0) ?? []),
  );
  const falseAlarms = alerts.flat().filter(({ pipeline }) => pipeline === "users");
  if (!mayAlert) assert.deepEqual(falseAlarms, []);
  assert.deepEqual(rig.slack.rejected, []);
}
