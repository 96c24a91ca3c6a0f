import { describe, expect, onTestFinished, test } from "vitest";
import { Ledger } from "../../src/ledger/ledger.js";
import { problem } from "../../src/model/problem.js";
import { startBot } from "../support/bot.js";
import { rowcall } from "../support/cli.js";
import { ledgers } from "../support/ledgers.js";
import { copyStep, daily, documents, LOCAL, project } from "../support/project.js";

const T0 = Date.parse("2019-12-01T00:00:00Z");
const WINDOW = { start: T0, end: T0 + 1000, address: T0 };
const NOTICE = { kind: "notice", problem: problem("request-gone", {}) };

async function open(state) {
  const ledger = await Ledger.open(state);
  onTestFinished(() => ledger.close());
  return ledger;
}

describe.each(ledgers())("on %s", (_name, newState) => {
  test("a transaction that throws leaves nothing", async () => {
    const ledger = await open(await newState());
    const failing = ledger.transaction(async (store) => {
      await store.windows.open("users", WINDOW, T0);
      throw new Error("undone");
    });
    await expect(failing).rejects.toThrow("undone");
    expect(await ledger.windows.find("users", WINDOW)).toBeUndefined();
  });

  test("transactions that read and then write do not lose each other's changes", async () => {
    const ledger = await open(await newState());
    const increment = () =>
      ledger.transaction(async ({ marks }) => marks.set("n", { n: ((await marks.get("n"))?.n ?? 0) + 1 }));
    await Promise.all(Array.from({ length: 20 }, increment));
    expect(await ledger.marks.get("n")).toEqual({ n: 20 });
  });

  test("counted values come back as they went in", async () => {
    const ledger = await open(await newState());
    const counts = JSON.parse('{"__proto__": 1, "日本": 5000000000, "a\\u0000b": 2, "\'; --": 3}');
    const { id: windowId } = await ledger.windows.open("users", WINDOW, T0);
    const run = await ledger.runs.add({ windowId, state: "ended", createdAt: T0 });
    const place = { windowId, runId: run.id, pipeline: "users", address: T0, position: 0, state: "succeeded" };
    await ledger.steps.save({ ...place, name: "load", role: "copy", result: { rows: 5000000006, counts } });
    await ledger.steps.save({ ...place, name: "merge", role: "count", result: { rows: 7, counts: { JP: 7 } } });

    expect(await ledger.windows.refresh(windowId, T0)).toBe("succeeded");
    const window = await ledger.windows.get(windowId);
    expect(window.rows).toBe(5000000006);
    expect(Object.entries(window.counts)).toEqual(Object.entries(counts));
  });

  test("a lease has one holder until it lapses or the clock is set back", async () => {
    const { leases } = await open(await newState());
    expect(await leases.hold("chore", "a", T0, 1000)).toBe(true);
    expect(await leases.hold("chore", "b", T0 + 999, 1000)).toBe(false);
    expect(await leases.hold("chore", "b", T0 + 1000, 1000)).toBe(true);
    expect(await leases.hold("chore", "a", T0 - 60_000, 1000)).toBe(true);
  });

  test("the outbox sends trouble first, keeps a thread in order, and keeps a revision made during a send", async () => {
    const { outbox } = await open(await newState());
    await outbox.want({ key: "news", subject: NOTICE }, T0);
    await outbox.want({ key: "top", subject: NOTICE, urgent: true }, T0);
    await outbox.want({ key: "first", subject: NOTICE, urgent: true, parent: "top" }, T0);
    await outbox.want({ key: "second", subject: NOTICE, urgent: true, parent: "top" }, T0);
    const due = async () => (await outbox.due(T0, 10)).map((row) => row.key);
    expect(await due()).toEqual(["top", "news"]);

    const sending = await outbox.get("top");
    await outbox.revise("top");
    await outbox.delivered(sending, { ts: "1" });
    expect(await due()).toEqual(["top", "first", "news"]);
    await outbox.delivered(await outbox.get("top"), {});
    expect(await due()).toEqual(["first", "news"]);
  });

  test("the bot schedules, alerts, repairs and backfills", async () => {
    const data = documents({ "2019-12-01": { JP: 2 }, "2019-12-02": { JP: 3 }, "2019-12-03": { US: 4 } });
    const users = daily({ a: copyStep("a") }, { schedule: { every: "1d", start: "2019-12-01", catchUp: 1 } });
    const bot = await startBot({
      at: "2019-12-04T00:10:00Z",
      config: { state: await newState(), connections: LOCAL, pipelines: { users } },
    });
    await bot.settle();
    bot.write("data/a.jsonl", data);
    await bot.click(bot.slack.messages()[0], "Rerun failed");
    await bot.settle();
    await bot.confirmed("backfill users 2019-12");

    expect((await bot.windows("users")).map((window) => window.rows)).toEqual([2, 3, 4]);
    expect(bot.posts()[0]).toContain("recovered");
    expect(bot.posts()).toContainEqual(expect.stringContaining("2 succeeded · 5 rows"));
    expect(bot.logged).toEqual([]);
  });

  test("two processes given the same backfill copy each window once", async () => {
    const days = Array.from({ length: 20 }, (_, day) => [
      `2019-12-${String(day + 1).padStart(2, "0")}`,
      { JP: day + 1 },
    ]);
    const home = project({ "data/a.jsonl": documents(Object.fromEntries(days)) });
    home.configure({ state: await newState(), connections: LOCAL, pipelines: { users: daily({ a: copyStep("a") }) } });
    const backfill = () => rowcall(home.folder, "backfill", "users", "2019-12-01..2019-12-20", "--yes", "--json");

    for (const { code, stdout, stderr } of await Promise.all([backfill(), backfill()])) {
      expect(code, stderr).toBe(0);
      const steps = JSON.parse(stdout).windows.map(({ steps: [step] }) => [step.attempts, step.rows]);
      expect(steps).toEqual(days.map(([, { JP }]) => [1, JP]));
    }
  });
});
