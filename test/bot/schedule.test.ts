import { expect, test } from "vitest";
import { startBot } from "../support/bot.js";
import { copyStep, daily, documents, LOCAL } from "../support/project.js";

const DATA = documents({ "2019-12-01": { JP: 1 }, "2019-12-02": { JP: 2 }, "2019-12-03": { JP: 3 } });

const configWith = (pipeline) => ({ connections: LOCAL, pipelines: { users: daily({ a: copyStep("a") }, pipeline) } });
const users = (pipeline, at) => startBot({ config: configWith(pipeline), files: { "data/a.jsonl": DATA }, at });
const statuses = async (bot, words = "users") =>
  (await bot.windows(words)).map(({ label, status }) => `${label} ${status}`);

test("a window runs once, after its delay, whatever restarts and the clock do", async () => {
  const bot = await users({ schedule: { every: "1d", start: "2019-12-01", delay: "5m" } }, "2019-12-02T00:04:59Z");
  await bot.settle();
  expect(bot.list("lake")).toEqual([]);
  await bot.settleAt("2019-12-02T00:05:00Z");
  bot.clock.set("2019-12-01T23:00:00Z");
  await bot.restart();
  await bot.settle();
  await bot.settleAt("2019-12-02T00:06:00Z");
  expect(await bot.windows("users")).toMatchObject([{ rows: 1, steps: [{ attempts: 1 }] }]);
  expect(bot.posts()).toHaveLength(1);
});

test("catch-up takes the newest windows, oldest first, in one message, and says once how to get the rest", async () => {
  const schedule = { every: "1d", start: "2019-11-20", catchUp: 5 };
  const bot = await users({ schedule, concurrency: 1 }, "2019-12-04T01:00:00Z");
  await bot.settle();
  await bot.restart();
  await bot.settle();

  const { windows, steps } = bot.app.ledger;
  const ran = (await windows.latest("users", 99)).reverse();
  const attempts = await Promise.all(
    ran.map(async ({ id }) => (await steps.attemptsOf((await steps.of(id))[0].id))[0].id),
  );
  expect(attempts).toEqual([1, 2, 3, 4, 5]);
  expect(bot.posts()).toEqual([
    expect.stringContaining("/pipeline backfill users 2019-11-20..2019-11-28"),
    expect.stringMatching(/2019-11-29\.\.2019-12-03: done\n5 succeeded · 6 rows/),
  ]);
});

test("a schedule stops at its end", async () => {
  const bot = await users(
    { schedule: { every: "1d", start: "2019-12-01", end: "2019-12-03" } },
    "2020-01-01T00:00:00Z",
  );
  await bot.settle();
  expect(await statuses(bot)).toEqual(["2019-12-01 succeeded", "2019-12-02 succeeded"]);
});

test("a cron begins when it is first seen, and covers the time between firings", async () => {
  const bot = await users({ schedule: { cron: "0 18 * * *" } }, "2019-12-02T09:00:00Z");
  await bot.settle();
  expect(await bot.windows("users")).toEqual([]);
  await bot.settleAt("2019-12-02T18:00:00Z");
  expect(await bot.windows("users 2019-12-02")).toMatchObject([
    { start: "2019-12-01T18:00:00Z", end: "2019-12-02T18:00:00Z", rows: 2 },
  ]);
});

test("an edited schedule goes on from the last window's end, and never writes over an old window's file", async () => {
  const bot = await users({}, "2019-12-02T00:00:00Z");
  await bot.settle();
  const first = bot.read("lake/a/2019-12-01.json.gz");
  await bot.restart(configWith({ schedule: { every: "1d", start: "2019-12-01", timezone: "America/Los_Angeles" } }));
  await bot.settleAt("2019-12-03T08:00:00Z");

  expect(await bot.windows("users")).toMatchObject([
    { start: "2019-12-01T00:00:00Z", end: "2019-12-02T00:00:00Z", status: "succeeded" },
    { start: "2019-12-02T00:00:00Z", end: "2019-12-02T08:00:00Z", steps: [{ errorCode: "output-taken" }] },
    { start: "2019-12-02T08:00:00Z", end: "2019-12-03T08:00:00Z", status: "succeeded" },
  ]);
  expect(bot.read("lake/a/2019-12-01.json.gz")).toBe(first);
});

test("a paused pipeline waits, and catches up when resumed", async () => {
  const bot = await users({}, "2019-12-01T12:00:00Z");
  expect(await bot.say("pause users")).toContain("Paused users");
  await bot.settleAt("2019-12-03T00:00:00Z");
  expect(await statuses(bot)).toEqual(["2019-12-01 missing", "2019-12-02 missing"]);
  await bot.ask("resume users");
  await bot.settle();
  expect(await statuses(bot)).toEqual(["2019-12-01 succeeded", "2019-12-02 succeeded"]);
});

test("a snapshot runs for the newest window alone, and its success ends the failures before it", async () => {
  const snapshot = { from: { connection: "data", path: "a.jsonl" }, to: { connection: "lake", path: "all.jsonl" } };
  const bot = await startBot({ config: configWith({ steps: { a: snapshot } }), at: "2019-12-03T00:00:00Z" });
  await bot.settle();
  expect(await statuses(bot)).toEqual(["2019-12-01 superseded", "2019-12-02 failed"]);

  bot.write("data/a.jsonl", DATA);
  await bot.settleAt("2019-12-04T00:00:00Z");
  expect(await statuses(bot)).toEqual(["2019-12-01 superseded", "2019-12-02 superseded", "2019-12-03 succeeded"]);
  expect(bot.posts()[0]).toContain("recovered");
  expect(await bot.say("rerun users 2019-12-02 --all")).toContain("Run the newest window instead");
});

test("a snapshot that is far behind does not ask for a backfill", async () => {
  const snapshot = { from: { connection: "data", path: "a.jsonl" }, to: { connection: "lake", path: "all.jsonl" } };
  const bot = await users({ steps: { a: snapshot }, schedule: { every: "1d", start: "2019-01-01", catchUp: 1 } });
  await bot.settle();
  expect(bot.posts()).toEqual([expect.stringContaining("6 rows")]);
});

test("rows with no time alert once when they leave a window empty, and are otherwise raised once", async () => {
  const bot = await users({}, "2019-12-02T00:00:00Z");
  bot.write("data/a.jsonl", `${DATA}{"country":"JP"}\n`);
  for (const day of [2, 3, 4, 5, 6]) await bot.settleAt(`2019-12-0${day}T00:00:00Z`);
  const warnings = (await bot.windows("users")).map(({ findings }) => findings.find(({ kind }) => kind === "warning"));
  expect(warnings.map(({ severity }) => severity)).toEqual(["mild", "info", "info", "severe", "mild"]);
});

test("a pipeline with no schedule runs on demand, with its parameters checked", async () => {
  const step = {
    from: { connection: "data", path: "a.jsonl" },
    to: { connection: "lake", path: "@{pipeline().parameters.region}-@{pipeline().parameters.n}.jsonl" },
  };
  const parameters = { region: { type: "string", default: "JP" }, n: { type: "int" } };
  const bot = await users({ schedule: undefined, parameters, steps: { a: step } });
  await bot.settle();
  expect(await bot.say("run users")).toContain("Add n=VALUE");
  expect(await bot.say("run users n=1.5")).toContain("must be of type int");
  expect(await bot.say("run users n=1 regoin=US")).toContain("Did you mean region?");
  expect(bot.list("lake")).toEqual([]);

  await bot.confirmed("run users n=1");
  await bot.confirmed("run users n=2 region=“North America”");
  await bot.confirmed("run users n=3 region=../out");
  expect(bot.list("lake")).toEqual(["JP-1.jsonl", "North America-2.jsonl"]);
  expect((await bot.windows("users")).map((window) => window.status)).toEqual(["succeeded", "succeeded", "failed"]);
});
