import { expect, test } from "vitest";
import { copy, dailyCosmosToLake, pipeline, tumblingTrigger } from "../../sandbox/adf/samples.js";
import { watch } from "./support.js";

async function running() {
  const bot = await watch({ pipelines: [pipeline("Load", [copy("A")])], script: () => ({ duration: Infinity }) });
  return { bot, runId: await bot.ran("Load") };
}

test.each([400, 409])("a cancel that is refused with %i while the run goes on is reported", async (answer) => {
  const { bot } = await running();
  bot.factory.faults.next({ operation: "pipelineRuns.cancel", answer });
  await bot.ask("cancel Load");
  await bot.pass();
  expect(bot.alerts()).toEqual([expect.stringMatching(/cancel Load.*refused to cancel.*could not be processed/s)]);
  expect((await bot.last("Load")).status).toBe("running");
});

test.each([
  ["says so", undefined],
  ["only refuses", 400],
])("a cancel of a run that has just ended is no trouble, when the factory %s", async (_name, answer) => {
  const { bot, runId } = await running();
  bot.factory.faults.lateBy = 120_000;
  bot.factory.cancel(runId);
  await bot.settleAfter(60_000);
  if (answer) bot.factory.faults.next({ operation: "pipelineRuns.cancel", answer });
  await bot.ask("cancel Load");
  await bot.pass();
  expect([bot.factory.meter.calls["pipelineRuns.cancel"], bot.alerts()]).toEqual([1, []]);
});

test("a waiting window that the factory will not cancel is reported, and not asked for again and again", async () => {
  const triggers = [tumblingTrigger("Daily", "DailyUsers", { startTime: "2024-06-03T00:00:00Z", maxConcurrency: 1 })];
  const bot = await watch({
    ...dailyCosmosToLake({ startTime: "2024-06-03T00:00:00Z" }),
    triggers,
    script: () => ({ duration: Infinity }),
  });
  bot.factory.faults.next({ operation: "triggerRuns.cancel", answer: 400, times: 100 });
  await bot.ask("cancel DailyUsers 2024-06-04");
  for (let turn = 0; turn < 3; turn++) await bot.pass(3);
  expect(bot.alerts()).toEqual([expect.stringContaining("refused to cancel")]);
  const calls = bot.factory.meter.calls["triggerRuns.cancel"];
  await bot.pass(3);
  expect(bot.factory.meter.calls["triggerRuns.cancel"]).toBe(calls);
});
