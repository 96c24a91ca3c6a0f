import { afterAll, beforeAll, expect, test } from "vitest";
import { randomKills } from "../../sandbox/faults/random-kills.js";
import { play } from "../../sandbox/faults/scenario.js";
import { SCENARIOS } from "../../sandbox/faults/scenarios/all.js";
import { startSurroundings } from "../../sandbox/faults/surroundings.js";

let around;
beforeAll(async () => {
  around = await startSurroundings();
});
afterAll(() => around.stop());

// Each ends with an audit of the files, the ledger and the channel, which throws at what it finds.
for (const scenario of SCENARIOS.filter(({ short }) => short))
  test(`${scenario.short}: ${scenario.name}`, () => play(around, scenario, scenario.short));

test("random kills across a backfill leave every file as a clean run does, and each alert posted once", async () => {
  const seed = Number(process.env.TEST_SEED ?? 20191201);
  const figures = await randomKills(around, { kind: "SQLite", seed, kills: 5, windows: 6 });
  expect(figures).toMatchObject({ filesEqual: 6, alerts: { owed: 2, lost: 0, doubled: 0 } });
});
