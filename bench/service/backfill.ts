import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { userDocuments } from "../../sandbox/documents.js";
import { DAY, toIso } from "../../src/model/clock.js";
import { type Benchmark, check, goal, rowcall } from "../harness/benchmark.js";
import { type Contender, sideBySide } from "../harness/side-by-side.js";
import { configure, jsonLines } from "./project.js";

const START = Date.UTC(2020, 0, 1);
const FILE = "@{window('yyyy-MM-dd')}";

const dayOf = (index: number): string => toIso(START + index * DAY).slice(0, 10);
const rowsOf = (index: number): string =>
  jsonLines(userDocuments({ start: START + index * DAY, count: { JP: 3, US: 2, DE: 1 } }));

function backfilling(folder: string, windows: number): Contender {
  const name = `backfill-${windows}`;
  const from = { connection: "disk", path: `in/${FILE}.jsonl` };
  const to = { connection: "disk", path: `${name}/out/${FILE}.json.gz` };
  const users = { schedule: { every: "1d", start: dayOf(0) }, countBy: "country", steps: { users: { from, to } } };
  const file = configure(folder, name, { pipelines: { users } });
  return {
    name: `${windows} windows of 6 rows`,
    command: rowcall("backfill", "users", `${dayOf(0)}..${dayOf(windows - 1)}`, "--yes", "--config", file),
    prepare: () => rmSync(join(folder, name), { recursive: true, force: true }),
  };
}

/** The windows are so small that all their time is overhead: planning, claims, the commit, the review. */
export const tinyWindows: Benchmark = async ({ folder, rounds, scale }) => {
  const few = Math.ceil(100 * scale);
  const many = 10 * few;
  mkdirSync(join(folder, "in"));
  for (let index = 0; index < many; index++) writeFileSync(join(folder, "in", `${dayOf(index)}.jsonl`), rowsOf(index));
  const [short, long] = await sideBySide([backfilling(folder, few), backfilling(folder, many)], rounds);

  const out = join(folder, `backfill-${many}`, "out");
  const copies = readdirSync(out).sort();
  const isExact = (name: string, index: number): boolean =>
    String(gunzipSync(readFileSync(join(out, name)))) === rowsOf(index);
  check("every window's file holds its rows", copies.length === many && copies.every(isExact));
  goal("times the time of a tenth of the windows", long.seconds / short.seconds, { atMost: 11 });
  goal("ms a window, start-up included", (1000 * long.seconds) / many, { atMost: 10 });
};
