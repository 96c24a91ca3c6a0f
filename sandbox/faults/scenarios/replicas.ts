import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../../../src/model/clock.js";
import { comeToRest, postsAbout, windowsCopied } from "../audit.js";
import { RESUMES_WITHIN, type Rig } from "../rig.js";
import { HURRY, type Scenario } from "../scenario.js";
import { alarmName, dayName, type Sink } from "../workload.js";
import { POST } from "./crashes.js";

/** Long enough for a process that has woken to do its worst. */
const STIR = 1.5 * SECOND;

/** Freezes the only replica at the request, and wakes it once a second one has done all the work. */
async function freezeAt(rig: Rig, name: string): Promise<void> {
  const request = await rig.reach(`${name} arrives`, rig.traffic.hold(name), HURRY);
  const frozen = rig.replica;
  frozen.signal("both", "SIGSTOP");
  rig.clock.move(RESUMES_WITHIN);
  rig.start();
  if (name.startsWith("slack")) request.proceed();
  await comeToRest(rig, HURRY);
  request.proceed();
  frozen.signal("both", "SIGCONT");
  await sleep(STIR);
  assert.ok(frozen.isAlive, frozen.log);
}

export const replicas: readonly Scenario[] = [
  ...["cosmos query", "lake rename"].map((name) => ({
    name: `a replica frozen past its lease at the ${name} wakes and changes nothing`,
    only: "Postgres" as const,
    async run(rig: Rig) {
      rig.start();
      await freezeAt(rig, name);
    },
  })),
  {
    name: "a sender frozen while it looks for an unclear post wakes and does not post it again",
    only: "Postgres",
    short: "Postgres",
    async run(rig) {
      rig.slack.faults.serverError();
      rig.start();
      await freezeAt(rig, "slack conversations.history");
    },
  },
  {
    name: "a worker frozen at its commit outlives its parent, and wakes after the step was done again",
    workload: { sinks: ["blob"] },
    async run(rig) {
      const first = rig.start();
      const commit = await rig.reach("the commit arrives", rig.traffic.hold("lake commit"));
      first.signal("workers", "SIGSTOP");
      await rig.crash("parent");
      await comeToRest(rig, HURRY);
      commit.proceed();
      first.signal("both", "SIGCONT");
      await sleep(STIR);
    },
  },
  {
    name: "two replicas share a backfill, and each takes over from the other",
    workload: { days: 12, catchUp: 1, alarms: [0, RESUMES_WITHIN, 2 * RESUMES_WITHIN], settings: { concurrency: 4 } },
    only: "Postgres",
    short: "Postgres",
    async run(rig) {
      const [first, second] = await Promise.all([rig.serving(), rig.serving()]);
      const { queue, leases } = await rig.ledger();
      const present = (): Promise<number> => leases.countHeld("replica:", rig.clock.now(), RESUMES_WITHIN);
      await rig.until("both are at work", async () => (await windowsCopied(rig)) > 0 && (await present()) === 2);
      await rig.until("the first alarm is told", () => postsAbout(rig, alarmName(0)));
      // Only while reads are held does each keep its steps, so that the share can be seen.
      const reads: (() => void)[] = [];
      const hook = rig.around.cosmos.faults.onQuery;
      rig.around.cosmos.faults.onQuery = () => new Promise((resolve) => reads.push(() => resolve(undefined)));
      await rig.confirmed(`backfill users ${dayName(0)}..${dayName(rig.days - 1)}`);
      await rig.until("all slots are taken", async () => (await queue.leased()).length === 4);
      const before = new Set((await queue.leased()).map(({ leaseToken }) => leaseToken));
      await first.kill("both");
      const kept = async (): Promise<number> =>
        (await queue.leased()).filter(({ leaseToken }) => before.has(leaseToken)).length;
      rig.clock.move(RESUMES_WITHIN);
      await rig.until("the dead one's steps are taken over", async () => (await kept()) < 4);
      assert.equal(await kept(), 2, "each replica should have had half of the slots");

      await rig.serving();
      await second.kill("both");
      rig.around.cosmos.faults.onQuery = hook;
      for (const release of reads) release();
      assert.ok((await windowsCopied(rig)) < rig.days);
      rig.clock.move(RESUMES_WITHIN);
    },
  },
  {
    name: "during a rollout, the old replica leaves a new step to the new one",
    workload: { sinks: ["lake"], settings: { concurrency: 2 } },
    only: "Postgres",
    async run(rig) {
      const old = await rig.serving();
      await comeToRest(rig);
      const sinks = rig.workload.sinks as Sink[];
      sinks.push("disk");
      await rig.serving();
      sinks.pop();
      const { steps, windows } = await rig.ledger();
      // The command reaches the new replica, whose one slot then stays taken while the old one is free.
      const staging = rig.traffic.hold("lake append");
      await rig.confirmed(`rerun users ${dayName(0)} --all`);
      const request = await rig.reach("the first step is under way", staging);
      await sleep(STIR);
      request.proceed();
      await comeToRest(rig);
      const [window] = await windows.latest("users", 1);
      const states = (await steps.of(window?.id as number)).map(({ state }) => state);
      assert.deepEqual(states, ["succeeded", "succeeded"]);
      assert.ok(old.isAlive);
    },
  },
  {
    name: "a replica that is stopped hands over the sending at once",
    workload: { alarms: [0] },
    only: "Postgres",
    async run(rig) {
      const first = rig.start();
      const post = await rig.reach("a post arrives", rig.traffic.hold(POST));
      first.signal("parent", "SIGTERM");
      post.proceed();
      assert.equal(await rig.reach("it has ended", first.exited), 0);
      const { leases } = await rig.ledger();
      assert.equal(await leases.countHeld("", rig.clock.now(), RESUMES_WITHIN), 0);
      rig.start();
    },
  },
];
