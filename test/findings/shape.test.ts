import { expect, test } from "vitest";
import { DAY } from "../../src/model/clock.js";
import { load, mistakesIn } from "../config/load-text.js";
import { alerts, dueOf, FIRST_DAY, findingsOf, record, recordedBot } from "./support.js";

/** The findings of each of these results, recorded as one window a day. */
async function findingsAfter(results) {
  const bot = await recordedBot({ at: dueOf(results.length - 1), settings: { notify: { success: "digest" } } });
  for (const [n, result] of results.entries()) {
    const start = Date.parse(FIRST_DAY) + n * DAY;
    await record(bot.app.ledger, { pipeline: "orders", start, result: { rows: 1000, counts: null, ...result } });
  }
  await bot.settle();
  return { bot, findings: await findingsOf(bot, "orders 30d") };
}

const columns = (types) => ({ columns: Object.entries(types).map(([name, type]) => ({ name, type })) });

test("a column that is removed or retyped alerts once", async () => {
  const changed = columns({ id: "text", note: "text" });
  const { bot, findings } = await findingsAfter([columns({ id: "integer", price: "numeric" }), changed, changed]);
  expect(findings).toMatchObject([{ kind: "schema", severity: "severe" }]);
  expect(bot.slack.textOf(alerts(bot)[0])).toContain("removed price; id from integer to text; added note");
});

test("an added column waits for the digest, and an empty window hides no change", async () => {
  const results = [columns({ id: "integer" }), { rows: 0, columns: [] }, columns({ id: "integer", note: "text" })];
  expect((await findingsAfter(results)).findings).toMatchObject([{ severity: "mild", added: ["note"] }]);
});

test("optional and null fields of documents are no change, but one that was always there is missed", async () => {
  const usual = [
    { tag: "string", note: "null" },
    { note: "string" },
    { tag: "string", note: "string" },
    { note: "null" },
  ];
  const results = [...usual, ...usual].map((fields) => columns({ id: "string", price: "number", ...fields }));
  const { findings } = await findingsAfter([...results, columns({ id: "number|string", note: "string" })]);
  expect(findings).toMatchObject([
    { severity: "mild", added: [], removed: ["price"], retyped: [{ name: "id", from: "string", to: "number|string" }] },
  ]);
});

test("skipped rows alert from one in a hundred", async () => {
  const { findings } = await findingsAfter([{ skippedRows: 2 }, { skippedRows: 50 }]);
  expect(findings).toMatchObject([
    { kind: "skipped", severity: "mild", skipped: 2 },
    { kind: "skipped", severity: "severe", skipped: 50 },
  ]);
});

const withChecks = (checks) => `
factories: { prod: { subscription: 00000000-0000-0000-0000-000000000000, resourceGroup: data, name: adf } }
pipelines: { Daily: { factory: prod, checks: ${checks} } }`;

test("a holiday calendar must exist", () => {
  expect(load(withChecks("{ holidays: DE-BY }")).settingsOf("Daily", "prod").checks.holidays).toBe("DE-BY");
  expect(String(mistakesIn(withChecks("{ holidays: Narnia }")))).toContain("no such holiday calendar");
});

test("a misspelt setting is named, although `checks` may also be a word", () => {
  expect(String(mistakesIn(withChecks("{ sensitivty: high }")))).toContain("sensitivity");
  expect(String(mistakesIn(withChecks("of")))).toContain("off");
});
