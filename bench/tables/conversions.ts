import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Bench, check } from "../harness/benchmark.js";
import { linesFingerprint } from "../harness/fingerprint.js";
import { memoryCeiling } from "../harness/memory.js";
import { sideBySide } from "../harness/side-by-side.js";
import { checkSameTables, freshTable, loadCsv, output, runOf, withPostgres } from "./contenders.js";
import { ORDER_COLUMNS, writeOrders } from "./orders.js";

const file = (path: string): object => ({ connection: "in", path });
const table = (name: string, connection = "db"): object => ({ connection, table: name });

const MAPPING = {
  type: "TabularTranslator",
  mappings: ["id", "country", "customer", "amount", "placed_at", "note"].map((name) => ({
    source: { name, ...{ amount: { culture: "de-DE" }, placed_at: { format: "dd.MM.yyyy HH:mm:ss" } }[name] },
    sink: { name },
  })),
};

function inGerman(cells: string[]): string[] {
  const [amount, placedAt] = cells.slice(3) as [string, string];
  return cells.toSpliced(3, 2, `"${amount.replace(".", ",")}"`, placedAt.replace(/(\d+)-(\d+)-(\d+)/, "$3.$2.$1"));
}

/** Each copy reads what an earlier one wrote, and the rows must come back as they began. One round of each. */
export function conversions({ folder, scale }: Bench): Promise<void> {
  return withPostgres(async (url) => {
    const count = Math.round(500_000 * scale);
    console.log(`  ${count.toLocaleString("en")} rows`);
    await writeOrders(join(folder, "orders.csv"), count);
    await writeOrders(join(folder, "german.csv"), count, inGerman);
    writeFileSync(join(folder, "lite.db"), "");
    const tables = ["plain", "mapped", "from_json"];
    for (const name of tables) freshTable(url, name, ORDER_COLUMNS)();
    output(loadCsv(url, "plain", join(folder, "orders.csv")));

    const copies = {
      "mapped CSV to Postgres": { from: file("german.csv"), mapping: MAPPING, to: table("mapped") },
      "Postgres to Parquet": { from: table("plain"), to: file("orders.parquet") },
      "Parquet to CSV": { from: file("orders.parquet"), to: file("from-parquet.csv") },
      "Parquet to JSON": { from: file("orders.parquet"), to: file("orders.jsonl") },
      "JSON to Postgres": { from: file("orders.jsonl"), to: table("from_json") },
      "CSV to SQLite": { from: file("orders.csv"), to: table("orders", "lite") },
      "SQLite to CSV": { from: table("orders", "lite"), to: file("from-sqlite.csv") },
    };
    const contenders = Object.entries(copies).map(([name, copy]) => runOf(folder, name, { steps: { copy } }, url));
    const runs = await sideBySide(contenders, 1);
    checkSameTables(url, tables);
    const files = ["orders.csv", "from-parquet.csv", "from-sqlite.csv"];
    const prints = await Promise.all(files.map((name) => linesFingerprint(join(folder, name))));
    check(`the same lines (${prints[0]})`, new Set(prints).size === 1);
    memoryCeiling(...runs);
  });
}
