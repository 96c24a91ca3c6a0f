import { expect, test } from "vitest";
import { copyStep } from "../support/project.js";
import { day, dueOf, source, steady, usersBot } from "./support.js";

/** Two steps of 40 rows a day, of which the second fails on the last day. */
async function halfFailed(pipeline = {}) {
  const days = steady(15, { JP: 40 });
  const bot = await usersBot(days, {
    pipeline: { steps: { users: copyStep("users"), more: copyStep("more") }, ...pipeline },
    files: { "data/users.jsonl": source(days), "data/more.jsonl": source(days) },
  });
  bot.write("data/more.jsonl", "not JSON\n");
  await bot.settleAt(dueOf(14));
  return bot;
}

test("a partly failed window is called incomplete, and is not compared with the usual of its good steps", async () => {
  const bot = await halfFailed();
  const alone = await bot.say(`counts users ${day(14)}`);
  expect(alone).toMatch(/^⚠️.*40 rows · incomplete/);
  expect(alone).not.toContain("Usual");
  expect(await bot.say(`status users ${day(14)}`)).not.toMatch(/usual/i);

  const range = await bot.say(`counts users ${day(13)}..${day(14)}`);
  expect(range).toMatch(/120 rows · 1 of 2 windows incomplete.*JP\W+80\W+80\W+0%.*complete windows only/s);
});

test("nor is its total", async () => {
  const bot = await halfFailed({ countBy: undefined });
  expect(await bot.say(`counts users ${day(13)}..${day(14)}`)).toMatch(/❌[\s|]+40[\s|]+–/);
});
