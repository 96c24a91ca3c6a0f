import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { HOUR, MINUTE, SECOND } from "../../../src/model/clock.js";
import { DATABASE } from "../../daily-copy.js";
import { comeToRest } from "../audit.js";
import { cutFirstCommit } from "../cut-commit.js";
import { HURRY, type Scenario } from "../scenario.js";
import { POST } from "./crashes.js";

export const outages: readonly Scenario[] = [
  {
    name: "Slack stores a post without answering, is down for an hour, and comes back with 429s and dropped sockets",
    workload: { alarms: [0, 10 * MINUTE, 50 * MINUTE] },
    short: "SQLite",
    async run(rig) {
      const { slack } = rig;
      slack.faults.dropAfterStoring();
      rig.start();
      await rig.until("a post is stored", () => slack.messages().length > 0);
      slack.faults.down();
      slack.faults.dropSockets();
      const end = rig.clock.now() + HOUR;
      await rig.until("an hour has passed", () => rig.clock.now() >= end, 600);
      slack.faults.clear();
      slack.faults.rateLimit({ method: "conversations.history", times: 2 });
      slack.faults.rateLimit({ times: 2, retryAfter: 30 });
      await comeToRest(rig, 3 * HURRY);
      await rig.until("the socket is back", () => slack.connections > 0);
      slack.faults.dropSockets();
      await rig.until("a command is taken", async () => !(await slack.command("status")).error);
    },
  },
  {
    name: "Cosmos DB throttles, cuts pages off and splits a partition in the middle of a read",
    workload: { days: 3 },
    async run(rig) {
      const { cosmos } = rig.around;
      Object.assign(cosmos.faults, { pageSize: 7, emptyPages: true, throttle: 20, cutPages: 2 });
      let isSplit = false;
      cosmos.faults.onQuery = ({ continued, range }) => {
        if (isSplit || !continued || range === undefined) return undefined;
        isSplit = true;
        return void cosmos.split(DATABASE, rig.container, range);
      };
      rig.start();
      await comeToRest(rig, HURRY);
      assert.deepEqual({ isSplit, throttled: cosmos.stats.throttled }, { isSplit: true, throttled: 20 });
    },
  },
  {
    name: "the answers to a rename, a block list and a SQL commit are lost",
    workload: { sinks: ["lake", "blob", "warehouse"], settings: { concurrency: 1 } },
    async run(rig) {
      const { lake } = rig.around;
      const proxy = await cutFirstCommit(rig.warehouse);
      rig.onClose(proxy.stop);
      rig.extra.connections = { warehouse: { type: "postgres", url: proxy.url } };
      for (const name of ["lake rename", "lake commit"]) {
        void rig.traffic.hold(name).then((request) => {
          lake.faults.dropCommitAnswers = 1;
          request.proceed();
        });
      }
      rig.start();
      await comeToRest(rig, HURRY);
      assert.deepEqual([lake.stats.rename, lake.stats.commit, proxy.hasCut()], [2, 2, true]);
    },
  },
  {
    name: "Postgres is down when an intent, a commit and a post are to be recorded",
    only: "Postgres",
    short: "Postgres",
    async run(rig) {
      const replica = rig.start();
      for (const name of ["lake flush", "lake rename", POST]) {
        await comeToRest(rig, HURRY);
        rig.nextDay();
        const request = await rig.reach(`${name} arrives`, rig.traffic.hold(name), HURRY);
        await rig.around.postgres.restart(async () => {
          request.proceed();
          await sleep(SECOND / 2);
        });
      }
      assert.ok(replica.isAlive, replica.log);
    },
  },
];
