import assert from "node:assert/strict";
import { SECOND } from "../../../src/model/clock.js";
import { comeToRest, windowsCopied } from "../audit.js";
import type { Victim } from "../replica.js";
import { RESUMES_WITHIN, type Rig } from "../rig.js";
import { HURRY, type Scenario } from "../scenario.js";
import type { Held } from "../traffic.js";

export const POST = "slack chat.postMessage";

/** The SDK sends a rename again when the first went through and its answer was lost. */
async function afterRename(rig: Rig): Promise<Held> {
  const rename = await rig.traffic.hold("lake rename");
  rig.around.lake.faults.dropCommitAnswers = 1;
  rename.proceed();
  return rig.traffic.hold("lake rename");
}

/** Each gives a request that the runner is waiting for at that point. */
const BOUNDARIES: Readonly<Record<string, (rig: Rig) => Promise<Held>>> = {
  "while reading": (rig) => rig.traffic.hold("cosmos query"),
  "while staging": (rig) => rig.traffic.hold("lake append"),
  "before the intent": (rig) => rig.traffic.hold("lake flush"),
  "between the intent and the commit": (rig) => rig.traffic.hold("lake rename"),
  "between the commit and its record": afterRename,
};

async function crashAt(rig: Rig, boundary: Promise<Held>, victim: Victim): Promise<void> {
  const request = await rig.reach("the boundary is reached", boundary, HURRY);
  await rig.crash(victim);
  request.drop();
}

function atEachBoundary(victim: Victim): Scenario {
  return {
    name: `kill -9 of ${victim === "both" ? "parent and workers" : `the ${victim}`} at each boundary of the runner`,
    async run(rig) {
      rig.start();
      for (const boundary of Object.values(BOUNDARIES)) {
        await comeToRest(rig, HURRY);
        rig.nextDay();
        await crashAt(rig, boundary(rig), victim);
      }
    },
  };
}

/** Kills as soon as the ledger shows the condition, and so before or during the transaction that comes next. */
async function crashOnSight(rig: Rig, what: string, condition: () => Promise<boolean>): Promise<void> {
  const spin = async (): Promise<void> => {
    while (rig.replica.isAlive && !(await condition())) await new Promise(setImmediate);
  };
  await rig.reach(what, spin());
  await rig.crash("both");
}

export const crashes: readonly Scenario[] = [
  ...(["parent", "workers", "both"] as const).map(atEachBoundary),
  {
    name: "kill -9 before a commit and again just after the next one leaves no temporary file",
    short: "SQLite",
    async run(rig) {
      rig.start();
      await crashAt(rig, rig.traffic.hold("lake rename"), "both");
      await crashAt(rig, afterRename(rig), "both");
    },
  },
  {
    name: "kill -9 once a window is claimed, once its intent is stored and once it is recorded, on every kind of sink",
    workload: { sinks: ["disk", "blob", "warehouse"], settings: { concurrency: 1 } },
    async run(rig) {
      const { queue, steps, windows } = await rig.ledger();
      rig.start();
      await crashOnSight(rig, "a step is claimed", async () => (await queue.leased()).length > 0);
      const [window] = await windows.latest("users", 1);
      for (const sink of rig.workload.sinks ?? []) {
        await crashOnSight(rig, `the ${sink} has an intent`, async () =>
          (await steps.of(window?.id as number)).some((step) => step.name === sink && (step.intent ?? step.result)),
        );
      }
      await crashOnSight(rig, "the window is recorded", async () => (await windowsCopied(rig)) > 0);
    },
  },
  {
    name: "kill -9 at each boundary of the outbox",
    workload: { alarms: [0] },
    async run(rig) {
      const { outbox } = await rig.ledger();
      rig.start();
      await crashOnSight(rig, "a message is queued", async () => (await outbox.backlog()) > 0);
      await crashAt(rig, rig.traffic.hold(POST), "parent");
      await crashAt(rig, rig.traffic.hold("slack conversations.history"), "parent");
      // Stored, and the sender dies before it knows.
      const post = await rig.reach("a post is tried again", rig.traffic.hold(POST), HURRY);
      const before = rig.slack.messages().length;
      rig.replica.signal("parent", "SIGSTOP");
      post.proceed();
      await rig.until("the post is stored", () => rig.slack.messages().length > before);
      await rig.crash("parent");
      await crashAt(rig, rig.traffic.hold("slack chat.update"), "parent");
    },
  },
  {
    name: "SIGTERM lets a step in hand finish, takes no new one and exits with 0",
    workload: { days: 2, settings: { concurrency: 1 } },
    short: "SQLite",
    async run(rig) {
      const replica = rig.start();
      const request = await rig.reach("a file is being written", rig.traffic.hold("lake append"));
      replica.signal("both", "SIGTERM");
      await rig.until("it has left Slack", () => rig.slack.connections === 0);
      request.proceed();
      assert.equal(await rig.reach("it has ended", replica.exited), 0);
      assert.equal(await windowsCopied(rig), 1);
      assert.deepEqual(await (await rig.ledger()).queue.leased(), []);
      rig.start();
    },
  },
  {
    name: "SIGTERM hands back a step that outlasts the drain, before the platform would kill it",
    only: "Postgres",
    async run(rig) {
      const replica = rig.start();
      const request = await rig.reach("a file is being written", rig.traffic.hold("lake append"));
      const began = performance.now();
      replica.signal("parent", "SIGTERM");
      assert.equal(await rig.reach("it has ended", replica.exited), 0);
      const took = performance.now() - began;
      request.drop();
      assert.ok(took < RESUMES_WITHIN, `it took ${took} ms`);
      assert.deepEqual(await (await rig.ledger()).queue.leased(), []);
      rig.start();
      return `ended after ${(took / SECOND).toFixed(1)} s`;
    },
  },
];
