import { expect, test } from "vitest";
import { startBot } from "../support/bot.js";
import { copyStep, daily, documents, LOCAL } from "../support/project.js";

test("a long backfill queues each window once, with its steps in order, around those that have a record", async () => {
  const steps = { a: copyStep("a"), b: copyStep("b", { needs: ["a"] }) };
  const users = daily(steps, { schedule: { every: "1d", start: "2019-12-01", catchUp: 1 } });
  const data = documents({ "2020-03-01": { JP: 1 } });
  const bot = await startBot({
    at: "2020-08-07T00:10:00Z",
    config: { connections: LOCAL, pipelines: { users } },
    files: { "data/a.jsonl": data, "data/b.jsonl": data },
  });
  const proposal = await bot.ask("backfill users 2019-12-01..2020-08-06");
  await bot.confirmed("backfill users 2020-03-01");
  await bot.click(proposal, "Confirm");
  await bot.serving.service.report();

  const windows = await bot.windows("users 2019-12-01..2020-08-06");
  const waiting = windows.filter(({ status }) => status === "waiting");
  expect(windows.filter(({ status }) => status === "succeeded").map(({ label }) => label)).toEqual([
    "2020-03-01",
    "2020-08-06",
  ]);
  expect(waiting).toHaveLength(248);
  expect(new Set(waiting.map(({ steps }) => steps.map(({ name }) => name).join()))).toEqual(new Set(["a,b"]));
  const ready = await bot.app.ledger.queue.next("users", bot.clock.now(), { limit: 1000, offset: 0 });
  expect(ready.map(({ name }) => name)).toEqual(Array(248).fill("a"));
  expect(bot.posts().at(-1)).toContain("248");
});
