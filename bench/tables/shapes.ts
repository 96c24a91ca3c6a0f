import { join } from "node:path";
import { type Bench, node, report } from "../harness/benchmark.js";
import { madeUp } from "../harness/made-up.js";
import { memoryCeiling } from "../harness/memory.js";
import { sideBySide } from "../harness/side-by-side.js";
import {
  BARE_DUCKDB,
  checkSameParquet,
  checkSameTables,
  freshTable,
  loadCsv,
  runOf,
  withPostgres,
} from "./contenders.js";
import { writeLines } from "./orders.js";

interface Shape {
  readonly name: string;
  readonly rows: number;
  /** The cells after `id` and `country`. */
  cells(): (string | number)[];
  readonly ending?: string;
}

const { below, country, japanese } = madeUp();

const SHAPES: readonly Shape[] = [
  { name: "2 columns", rows: 3_000_000, cells: () => [] },
  { name: "300 columns", rows: 80_000, cells: () => Array.from({ length: 298 }, () => below(10 ** below(6))) },
  {
    name: "quoted Japanese with line breaks, CRLF",
    rows: 400_000,
    cells: () => [`"${japanese(2)}"`, `"${japanese(10)},\n""${japanese(2)}""${japanese(10)}"`],
    ending: "\r\n",
  },
];

/** One round of each, beside the limit. */
export function csvShapes({ folder, scale }: Bench): Promise<void> {
  return withPostgres(async (url) => {
    const [file, parquet] = [join(folder, "shape.csv"), join(folder, "bare.parquet")];
    const from = { connection: "in", path: "shape.csv" };
    for (const { name, rows, cells, ending } of SHAPES) {
      const names = ["id", "country", ...cells().map((_, index) => `c${index}`)];
      function* lines(): Generator<string> {
        yield names.join();
        for (let id = 0; id < rows * scale; id++) yield [id, country(), ...cells()].join();
      }
      await writeLines(file, lines(), ending);
      console.log(`  ${name}, ${Math.ceil(rows * scale).toLocaleString("en")} rows`);
      const columns = names.map((column) => `${column} text`).join();
      const load = { from, to: { connection: "db", table: "ours", mode: "replace" } };
      const convert = { from, to: { connection: "out", path: "shape.parquet" } };
      const [loaded, psql, converted, duckDb] = await sideBySide(
        [
          runOf(folder, "to Postgres", { steps: { load } }, url, freshTable(url, "ours", columns)),
          { name: "psql \\copy", command: loadCsv(url, "plain", file), prepare: freshTable(url, "plain", columns) },
          runOf(folder, "to Parquet", { steps: { convert } }),
          { name: "bare DuckDB", command: node(BARE_DUCKDB, file, parquet) },
        ],
        1,
      );
      checkSameTables(url, ["ours", "plain"]);
      checkSameParquet([parquet, join(folder, "out/shape.parquet")]);
      report("times psql's time", loaded.seconds / psql.seconds);
      report("times DuckDB's time", converted.seconds / duckDb.seconds);
      memoryCeiling(loaded, converted);
    }
  });
}
