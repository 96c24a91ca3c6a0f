import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { type Benchmark, goal, rowcall } from "./harness/benchmark.js";
import { type Contender, sideBySide } from "./harness/side-by-side.js";

const TABLES = 200;

/** Every entry reads the same one-row table, so that what is measured is the engine. */
function copying(folder: string, count: number): Contender {
  const [file, out] = [join(folder, `${count}.yml`), join(folder, "out")];
  const erp = {
    tables: Array.from({ length: count }, (_, index) => ({ name: `t${index}`, table: "t", watermark: "id" })),
    each: { from: { connection: "erp" }, to: { connection: "out", path: "@{item().name}/@{item().fileName}.jsonl" } },
    steps: { after: { needs: ["each"], sql: { connection: "erp", statement: "select 1" } } },
  };
  const connections = { erp: { type: "sqlite", path: "erp.db" }, out: { type: "local", root: out } };
  writeFileSync(file, JSON.stringify({ state: "out/state.db", connections, pipelines: { erp } }));
  return {
    name: `${count} incremental tables`,
    command: rowcall("run", "erp", "--yes", "--config", file),
    prepare() {
      rmSync(out, { recursive: true, force: true });
      mkdirSync(out);
    },
  };
}

export const manyTables: Benchmark = async ({ folder, rounds, scale }) => {
  new Sqlite(join(folder, "erp.db")).exec("create table t (id integer); insert into t values (1)").close();
  const count = Math.ceil(TABLES * scale);
  const [few, many] = await sideBySide([copying(folder, count), copying(folder, 10 * count)], rounds);
  goal("times the CPU time of a tenth of the tables", many.cpuSeconds / few.cpuSeconds, { atMost: 11 });
};
