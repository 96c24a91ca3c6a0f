import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/model/clock.js";
import { alerts, day, dueOf, FIRST_DAY, findingsOf, record, recordedBot, source, steady, usersBot } from "./support.js";

const start = (n) => Date.parse(FIRST_DAY) + n * DAY;
const put = (bot, n, extra) => record(bot.app.ledger, { pipeline: "orders", start: start(n), ...extra });
const DONE = { result: { rows: 100, counts: null } };
const said = (bot) => alerts(bot).map(bot.slack.textOf);

describe("a deadline", () => {
  /** The second day's window is recorded as running before the scheduler can open it. */
  async function withRunningWindow(checks = { deadline: "1h" }) {
    const schedule = { every: "1d", start: FIRST_DAY };
    const bot = await recordedBot({ at: `${day(0)}T12:00:00Z`, settings: { schedule, checks } });
    await bot.settle();
    await put(bot, 0, {});
    await bot.settleAt(`${day(1)}T00:59:00Z`);
    expect(alerts(bot)).toEqual([]);
    return bot;
  }

  test("alerts once when it passes, and closes when the window arrives", async () => {
    const bot = await withRunningWindow();
    await bot.settleAfter(2 * MINUTE);
    await bot.restart();
    await bot.settleAfter(10 * MINUTE);
    expect(said(bot)).toEqual([expect.stringContaining("had not finished 1 h after it was due")]);
    const [alert] = alerts(bot);
    await put(bot, 0, DONE);
    await bot.settle();
    expect(bot.slack.textOf(bot.slack.latest(alert))).toContain("recovered");
  });

  test("that passed while the bot was down is noticed after it starts", async () => {
    const bot = await withRunningWindow();
    bot.clock.advance(3 * HOUR);
    await bot.restart();
    await bot.settle();
    expect(alerts(bot)).toEqual([]);
    await bot.settleAfter(6 * MINUTE);
    expect(await findingsOf(bot, "orders last")).toMatchObject([{ kind: "late" }]);
  });

  test("adds nothing to a failure", async () => {
    const bot = await withRunningWindow();
    await put(bot, 0, { state: "failed" });
    await bot.settleAfter(2 * MINUTE);
    expect(await findingsOf(bot, "orders last")).toMatchObject([{ kind: "failure" }]);
  });

  test("does not apply to a paused pipeline", async () => {
    const bot = await withRunningWindow();
    await bot.say("pause orders");
    await bot.settleAfter(2 * MINUTE);
    expect(await findingsOf(bot, "orders last")).toEqual([]);
  });

  test("is not assumed for a window that has begun", async () => {
    const bot = await withRunningWindow({});
    await bot.settleAfter(10 * HOUR);
    expect(alerts(bot)).toEqual([]);
  });
});

test("a run that takes much longer than usual alerts while it runs, and closes when it ends", async () => {
  const bot = await recordedBot({ at: `${day(10)}T12:00:00Z`, settings: { notify: { success: "digest" } } });
  for (let n = 0; n < 10; n++) await put(bot, n, { ...DONE, took: 10 * MINUTE });
  await put(bot, 10, {});
  await bot.settleAt(`${day(11)}T00:25:00Z`);
  expect(alerts(bot)).toEqual([]);
  await bot.settleAfter(10 * MINUTE);
  await bot.settleAfter(10 * MINUTE);
  expect(said(bot)).toEqual([expect.stringContaining("Still running after 30 min; it usually takes 10 min")]);
  await put(bot, 10, DONE);
  await bot.settle();
  expect(await findingsOf(bot, "orders last")).toEqual([]);
});

describe("a recount", () => {
  const USUAL = { JP: 12, DE: 10 };
  const recounting = (checks) => usersBot(steady(3, USUAL), { caughtUp: 3, pipeline: { checks } });

  test("names the window and country that are short, writes nothing, and closes when copied again", async () => {
    const bot = await recounting({ recount: "3d" });
    const file = `lake/users/${day(1)}.json.gz`;
    const published = bot.read(file);
    bot.write("data/users.jsonl", source([USUAL, { JP: 12, DE: 14 }, USUAL]));
    await bot.settleAfter(HOUR);
    expect(alerts(bot)).toEqual([]);
    await bot.settleAfter(6 * HOUR);
    await bot.settleAfter(6 * HOUR);
    expect(said(bot)).toEqual([expect.stringMatching(/users 2020-06-02.*4 rows reached the source.*🇩🇪 DE 10 of 14/s)]);
    expect(bot.read(file)).toBe(published);

    await bot.click(await bot.click(alerts(bot)[0], "Run again"), "Confirm");
    await bot.settle();
    expect(await bot.windows(`users ${day(1)}`)).toMatchObject([{ counts: { DE: 14 }, findings: [] }]);
  });

  test("passes over rows that have left, and windows older than it reaches", async () => {
    const bot = await recounting({ recount: "2d" });
    bot.write("data/users.jsonl", source([{ JP: 99 }, { JP: 3 }, USUAL]));
    await bot.settleAfter(7 * HOUR);
    expect(await findingsOf(bot, "users 7d")).toEqual([]);
  });

  test("that cannot read the source says so without an alert", async () => {
    const bot = await recounting({ recount: "1d" });
    bot.write("data/users.jsonl", "not JSON\n");
    await bot.settleAfter(7 * HOUR);
    expect(await findingsOf(bot, "users 7d")).toMatchObject([{ code: "recount-failed", severity: "mild" }]);
  });

  test("is off unless asked for", async () => {
    const bot = await recounting({});
    bot.write("data/users.jsonl", source(steady(3, { JP: 99 })));
    await bot.settleAt(dueOf(2).replace("T00", "T20"));
    expect(await findingsOf(bot, "users 7d")).toEqual([]);
  });
});
