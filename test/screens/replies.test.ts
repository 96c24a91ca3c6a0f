import { expect, test } from "vitest";
import { botWithAlert } from "./support.js";

const method = "response_url";

test.each([
  ["answers 500 once", (faults) => faults.serverError({ method })],
  ["is rate limited", (faults) => faults.rateLimit({ method, times: 5 })],
  ["has expired", (faults) => faults.refuse("expired_url", { method, times: 5 })],
  ["refuses tables", (faults) => faults.refuseNewBlocks()],
  ["does not answer", (faults) => faults.stall({ method })],
])("a command gets one reply when its response URL %s", async (_, inject) => {
  const bot = await botWithAlert();
  inject(bot.slack.faults);
  await bot.slack.command("status");
  await bot.slack.waitFor(() => bot.slack.ephemerals().length > 0);
  expect(bot.slack.ephemerals().map(bot.slack.textOf)).toEqual([expect.stringContaining("needs attention")]);
});
