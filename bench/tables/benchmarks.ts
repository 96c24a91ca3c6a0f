import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startPostgres } from "../../sandbox/postgres.js";
import { type Bench, check, goal, node, rowcall } from "../harness/benchmark.js";
import { linesFingerprint } from "../harness/fingerprint.js";
import type { Measurement } from "../harness/measure.js";
import { type Contender, sideBySide } from "../harness/side-by-side.js";
import { ORDER_COLUMNS, writeOrders } from "./orders.js";

const BARE_DUCKDB = new URL("./bare-duckdb.js", import.meta.url);

const output = ([program, ...args]: readonly string[]): string =>
  execFileSync(String(program), args, { encoding: "utf8" });
const psql = (url: string, command: string): string[] => ["psql", "-XqAt", "-v", "ON_ERROR_STOP=1", url, "-c", command];
const loadCsv = (url: string, table: string, file: string): string[] =>
  psql(url, `\\copy ${table} from '${file}' csv header`);
const dumpJson = (url: string, table: string, file: string): string =>
  `psql -XqAt -v FETCH_COUNT=10000 ${url} -c "select row_to_json(t) from ${table} t" | gzip > ${file}`;

async function withPostgres(run: (url: string) => Promise<void>): Promise<void> {
  const cluster = await startPostgres();
  await run(await cluster.createDatabase()).finally(cluster.stop);
}

/** Runs one pipeline, counting by country, with a fresh state and output folder each round. */
function runOf(folder: string, name: string, pipeline: object, url?: string, prepare?: () => unknown): Contender {
  const config = join(folder, `${name.replace(/\W/g, "")}.yml`);
  const connections = {
    in: { type: "local", root: "." },
    out: { type: "local", root: "out" },
    ...(url && { db: { type: "postgres", url } }),
  };
  writeFileSync(
    config,
    JSON.stringify({ state: "out/state.db", connections, pipelines: { orders: { countBy: "country", ...pipeline } } }),
  );
  return {
    name: `rowcall run, ${name}`,
    command: rowcall("run", "orders", "--yes", "--json", "--config", config),
    prepare() {
      rmSync(join(folder, "out"), { recursive: true, force: true });
      return prepare?.();
    },
  };
}

/** Writes a tenth of the rows and all of them, and gives a contender for each. */
async function atTwoSizes(
  folder: string,
  count: number,
  make: (name: string, label: string) => Contender,
): Promise<[Contender, Contender]> {
  await writeOrders(join(folder, "tenth.csv"), Math.round(count / 10));
  await writeOrders(join(folder, "orders.csv"), Math.round(count));
  const label = (rows: number): string => `${Math.round(rows).toLocaleString("en")} rows`;
  return [make("tenth", label(count / 10)), make("orders", label(count))];
}

function memoryGoals(small: Measurement, large: Measurement): void {
  goal("times the memory of a tenth of the rows", large.peakMiB / small.peakMiB, { atMost: 1.2 });
  goal("peak MB", large.peakMiB * 1.048576, { atMost: 600 });
}

export function csvToPostgres({ folder, rounds, scale }: Bench): Promise<void> {
  return withPostgres(async (url) => {
    const fresh = (table: string) => (): string =>
      output(
        psql(
          url,
          `set client_min_messages = warning; drop table if exists ${table}; create table ${table} (${ORDER_COLUMNS}); checkpoint`,
        ),
      );
    const sizes = await atTwoSizes(folder, 3_000_000 * scale, (name, label) => {
      const load = {
        from: { connection: "in", path: `${name}.csv` },
        to: { connection: "db", table: name, mode: "replace" },
      };
      return runOf(folder, label, { steps: { load } }, url, fresh(name));
    });
    const file = join(folder, "orders.csv");
    const [small, ours, limit] = await sideBySide(
      [...sizes, { name: "psql \\copy", command: loadCsv(url, "plain", file), prepare: fresh("plain") }],
      rounds,
    );
    const pgloader = [
      "pgloader",
      "--quiet",
      "--root-dir",
      folder,
      "--type",
      "csv",
      "--with",
      "skip header = 1",
      "--with",
      "fields terminated by ','",
      "--with",
      "fields escaped by double-quote",
      file,
      `${url}?sslmode=disable&tablename=loaded`,
    ];
    const [theirs] = await sideBySide(
      [{ name: "pgloader (one round)", command: pgloader, prepare: fresh("loaded") }],
      1,
    );
    const prints = ["orders", "plain", "loaded"].map((table) =>
      output(psql(url, `select count(*), sum(hashtext(t::text)) from ${table} t`)).trim(),
    );
    check(`the same rows (${prints[0]})`, new Set(prints).size === 1);
    goal("times psql's time", ours.seconds / limit.seconds, { atMost: 1.5 });
    goal("times pgloader's speed", theirs.seconds / ours.seconds, { atLeast: 10 });
    memoryGoals(small, ours);
  });
}

export function postgresToGzip({ folder, rounds, scale }: Bench): Promise<void> {
  return withPostgres(async (url) => {
    const sizes = await atTwoSizes(folder, 3_000_000 * scale, (table, label) => {
      output(psql(url, `create table ${table} (${ORDER_COLUMNS})`));
      output(loadCsv(url, table, join(folder, `${table}.csv`)));
      const dump = { from: { connection: "db", table }, to: { connection: "out", path: "orders.json.gz" } };
      return runOf(folder, label, { steps: { dump } }, url);
    });
    output(psql(url, "vacuum"));
    const file = join(folder, "psql.json.gz");
    const [small, ours, theirs] = await sideBySide(
      [...sizes, { name: "psql | gzip", command: ["sh", "-c", dumpJson(url, "orders", file)] }],
      rounds,
    );
    const prints = await Promise.all([file, join(folder, "out/orders.json.gz")].map(linesFingerprint));
    check(`the same lines (${prints[0]})`, prints[0] === prints[1]);
    goal("times the pipe's speed", theirs.seconds / ours.seconds, { atLeast: 1.5 });
    memoryGoals(small, ours);
  });
}

export async function csvToParquet({ folder, rounds, scale }: Bench): Promise<void> {
  const sizes = await atTwoSizes(folder, 10_000_000 * scale, (name, label) => {
    const convert = {
      from: { connection: "in", path: `${name}.csv` },
      to: { connection: "out", path: "orders.parquet" },
    };
    return runOf(folder, label, { steps: { convert } });
  });
  const file = join(folder, "bare.parquet");
  const [small, ours, limit] = await sideBySide(
    [...sizes, { name: "bare DuckDB", command: node(BARE_DUCKDB, join(folder, "orders.csv"), file) }],
    rounds,
  );
  const prints = [file, join(folder, "out/orders.parquet")].map((path) => output(node(BARE_DUCKDB, path)).trim());
  check(`the same rows (${prints[0]})`, prints[0] === prints[1]);
  goal("times DuckDB's time", ours.seconds / limit.seconds, { atMost: 1.5 });
  memoryGoals(small, ours);
}

export function smallTables({ folder, rounds, scale }: Bench): Promise<void> {
  return withPostgres(async (url) => {
    await writeOrders(join(folder, "orders.csv"), 500);
    const tables = Array.from({ length: Math.ceil(200 * scale) }, (_, index) => `orders${index}`);
    output(psql(url, `create table seed (${ORDER_COLUMNS})`));
    output(loadCsv(url, "seed", join(folder, "orders.csv")));
    output(psql(url, tables.map((table) => `create table ${table} as table seed;`).join("")));
    console.log(`  ${tables.length} tables of 500 rows`);
    mkdirSync(join(folder, "loop"));
    const each = { from: { connection: "db" }, to: { connection: "out", path: "@{item().name}.json.gz" } };
    const loop = `for t in ${tables.join(" ")}; do ${dumpJson(url, "$t", `${folder}/loop/$t.json.gz`)}; done`;
    const [ours, theirs] = await sideBySide(
      [
        runOf(folder, "each table", { tables, each }, url),
        { name: "a loop of psql | gzip", command: ["sh", "-c", loop] },
      ],
      rounds,
    );
    const prints = new Set<string>();
    for (const table of tables)
      for (const side of ["out", "loop"]) prints.add(await linesFingerprint(join(folder, side, `${table}.json.gz`)));
    check("the same lines in every file", prints.size === 1);
    goal("times the loop's speed", theirs.seconds / ours.seconds, { atLeast: 2 });
  });
}
