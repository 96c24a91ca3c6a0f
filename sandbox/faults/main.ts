import { parseArgs } from "node:util";
import { SECOND } from "../../src/model/clock.js";
import { type KillPlan, randomKills } from "./random-kills.js";
import type { LedgerKind } from "./rig.js";
import { play, Unavailable } from "./scenario.js";
import { SCENARIOS } from "./scenarios/all.js";
import { startSurroundings } from "./surroundings.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: String(Math.floor(Math.random() * 1e9)) },
    kills: { type: "string", default: "500" },
    windows: { type: "string", default: "150" },
    ledger: { type: "string", default: "" },
  },
});
const kinds = (["SQLite", "Postgres"] as const).filter((kind) => kind.toLowerCase().startsWith(values.ledger));
const isChosen = (name: string): boolean => positionals.length === 0 || positionals.some((part) => name.includes(part));

async function report(name: string, kind: LedgerKind, run: () => Promise<string>): Promise<void> {
  const began = performance.now();
  const [verdict, detail] = await run().then(
    (figure) => ["ok", figure],
    (error: Error) => (error instanceof Unavailable ? ["skipped", error.message] : ["FAILED", error.stack]),
  );
  if (verdict === "FAILED") process.exitCode = 1;
  const seconds = Math.round((performance.now() - began) / SECOND);
  console.log(`${verdict} ${kind}: ${name} (${seconds} s)${detail ? `\n   ${detail}` : ""}`);
}

async function killFigures(plan: KillPlan): Promise<string> {
  const { kills, duringBackfill, midStep, filesEqual, alerts } = await randomKills(around, plan);
  return [
    `kills: ${kills.parent} of the parent, ${kills.workers} of the workers, ${kills.both} of both`,
    `${duringBackfill} during the backfill, ${midStep} with a step claimed`,
    `files equal to a clean run's: ${filesEqual} of ${plan.windows}`,
    `alerts: ${alerts.owed} owed, ${alerts.lost} lost, ${alerts.doubled} doubled`,
  ].join("\n   ");
}

console.log(`seed ${values.seed}`);
const around = await startSurroundings();
for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => void around.stop().finally(() => process.exit(1)));
for (const scenario of SCENARIOS.filter(({ name }) => isChosen(name))) {
  for (const kind of kinds.filter((kind) => (scenario.only ?? kind) === kind))
    await report(scenario.name, kind, () => play(around, scenario, kind));
}
for (const kind of isChosen("random kills") ? kinds : []) {
  const onKill = (kills: number, copied: number): void => {
    if (kills % 25 === 0) console.log(`   ${kills} kills, ${copied} windows`);
  };
  const plan = {
    kind,
    seed: Number(values.seed),
    kills: Number(values.kills),
    windows: Number(values.windows),
    onKill,
  };
  await report("random kills", kind, () => killFigures(plan));
}
await around.stop();
process.exit();
