import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY, HOUR, MINUTE, SECOND } from "../../../src/model/clock.js";
import { comeToRest, filesIn, windowsCopied } from "../audit.js";
import type { Rig } from "../rig.js";
import { HURRY, type Scenario, Unavailable } from "../scenario.js";
import { dayName } from "../workload.js";
import { POST } from "./crashes.js";

const DISK_BYTES = 8 * 2 ** 20;

/** Puts a small disk of its own under one of the rig's folders. */
function smallDisk(rig: Rig, name: string): { fill(): void; free(): void } {
  const folder = join(rig.folder, name);
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", `size=${DISK_BYTES}`, "tmpfs", folder]);
  if (mounted.status !== 0) throw new Unavailable("mounting a tmpfs takes root on Linux");
  rig.onClose(() => spawnSync("umount", ["--lazy", folder]));
  const ballast = join(folder, "ballast");
  return {
    fill: () => assert.throws(() => writeFileSync(ballast, Buffer.alloc(DISK_BYTES + 1)), { code: "ENOSPC" }),
    free: () => rmSync(ballast),
  };
}

export const machine: readonly Scenario[] = [
  {
    name: "a full output disk gives one alert and no partial file, and a rerun repairs it",
    workload: { sinks: ["disk"] },
    mayAlert: true,
    async run(rig) {
      const disk = smallDisk(rig, "data");
      disk.fill();
      rig.start();
      await comeToRest(rig);
      assert.deepEqual(await filesIn(rig, "disk"), []);
      assert.match(rig.slack.messages().map(rig.slack.textOf).join(), /filled up/);
      assert.equal(rig.slack.messages().length, 1);
      disk.free();
      await (await rig.slack.command(`rerun users ${dayName(0)}`)).reply();
    },
  },
  {
    name: "a full disk under the state stops the work, which goes on when there is room",
    workload: { alarms: [0, MINUTE] },
    only: "SQLite",
    async run(rig) {
      const disk = smallDisk(rig, "state");
      const replica = rig.start();
      const request = await rig.reach("a file is staged", rig.traffic.hold("lake flush"));
      disk.fill();
      request.proceed();
      await rig.until("it has noticed", () => replica.log.includes("disk is full"), HURRY);
      rig.clock.move(2 * MINUTE);
      await sleep(2 * SECOND);
      disk.free();
      assert.ok(replica.isAlive, replica.log);
    },
  },
  {
    name: "a worker frozen under a live parent is ended, and its step is tried again",
    workload: { sinks: ["lake"] },
    async run(rig) {
      const replica = rig.start();
      const request = await rig.reach("a file is being staged", rig.traffic.hold("lake flush"));
      const frozen = replica.workers();
      replica.signal("workers", "SIGSTOP");
      const since = performance.now();
      request.proceed();
      await rig.until("it is ended", () => !frozen.every((pid) => replica.workers().includes(pid)));
      const seconds = (performance.now() - since) / SECOND;
      assert.ok(seconds < 70, `it took ${seconds} s`);
      return `ended after ${seconds.toFixed(1)} s`;
    },
  },
  {
    name: "a clock set back by hours delays neither a retry nor a message, and repeats no window",
    async run(rig) {
      rig.clock.move(12 * HOUR);
      const { steps, windows } = await rig.ledger();
      rig.start();
      const read = await rig.reach("a read arrives", rig.traffic.hold("cosmos query"));
      await rig.crash("workers");
      read.drop();
      const [window] = await windows.latest("users", 1);
      await rig.until("a retry waits", async () => (await steps.of(window?.id as number, ["waiting"])).length > 0);
      const posting = rig.traffic.hold(POST);
      rig.clock.move(-5 * HOUR);
      const post = await rig.reach("the retry has run", posting);
      await rig.crash("parent");
      post.drop();
      rig.clock.move(-5 * HOUR);
      await comeToRest(rig, HURRY);
      assert.equal(rig.around.lake.stats.rename, 1);
    },
  },
  {
    name: "windows that were copied early under a clock days ahead are copied again when they really end",
    mayAlert: true,
    short: "SQLite",
    async run(rig) {
      rig.start();
      await comeToRest(rig);
      rig.clock.move(2 * DAY);
      await rig.until("they are copied, still empty", async () => (await windowsCopied(rig)) === 3);
      rig.clock.move(-2 * DAY);
      const isTold = (): boolean => rig.slack.messages().some(({ text }) => text.includes("clock"));
      await rig.until("it says that the clock went back", isTold, 600);
      const { windows } = await rig.ledger();
      for (let day = 0; day < 2; day++) {
        rig.nextDay();
        const isFilled = async (): Promise<boolean> =>
          (await windows.latest("users", 3)).filter(({ rows }) => rows).length === rig.days;
        await rig.until("the day is copied again", isFilled);
      }
    },
  },
];
