import { rm } from "node:fs/promises";
import { fail, type Problem, problem } from "../../model/problem.js";
import type { Load } from "../feed.js";
import { readSpool, spoolPath, writeSpool } from "../files/spool.js";
import { isJson } from "../json/write.js";
import { type Field, isNumeric, isTime, type Kind, typeName } from "../table/field.js";
import { requireDistinct } from "../table/find-field.js";
import { fitsFor } from "../table/fits.js";
import { fitNumber } from "../table/numbers.js";
import { quoted, type Rows, type Table } from "../table/rows.js";
import { literal, openDuckDb } from "./duckdb.js";

/** Parquet needs a column, and no documents give none. */
export const NO_COLUMNS = "_no_rows";

const TYPES: Partial<Record<Kind, string>> = {
  tinyint: "smallint",
  real: "float",
  text: "varchar",
  array: "varchar",
  any: "varchar",
};
const MICROSECONDS = 6;
const MAX_DIGITS = 38;
const DEFAULT_SCALE = 18;
const MEGABYTE = 1024 * 1024;
const LEAST_MEGABYTES = 128;
const ROW_GROUP_BYTES = 24 * MEGABYTE;
/** What DuckDB holds for a value besides its bytes. */
const CELL_OVERHEAD = 16;
const ROW_GROUP_ROWS = 122_880;

/** Spark cannot read Parquet's nanoseconds, and they end in 2262, so times finer than microseconds are text. */
function storedAs(field: Field): Field {
  const { name, kind, size, scale } = field;
  if (isTime(kind)) return (scale ?? 0) > MICROSECONDS ? { name, kind: "text" } : { name, kind, scale: MICROSECONDS };
  if (kind !== "decimal") return { name, kind };
  if (size === undefined) return { name, kind, size: MAX_DIGITS, scale: DEFAULT_SCALE };
  return size > MAX_DIGITS || (scale ?? 0) < 0 || (scale ?? 0) > size
    ? { name, kind: "text" }
    : { name, kind, size, scale };
}

const typeOf = (field: Field): string =>
  field.kind === "decimal" ? typeName(field) : (TYPES[field.kind] ?? field.kind);

/** DuckDB's casts round without a word, so each value is tried here first. */
function checkFor(field: Field, isEnforced = false): ((rows: Rows, column: number) => boolean) | undefined {
  const { kind } = field;
  if (TYPES[kind] === "varchar" || (isEnforced && kind !== "decimal" && !isTime(kind))) return undefined;
  const fits = fitsFor(field, true);
  const holds = (cell: string): boolean => {
    if (isNumeric(kind)) return typeof fitNumber(cell, field) === "string";
    return kind === "json" ? isJson(cell) : kind === "binary" && /^\\x[0-9a-f]*$/i.test(cell);
  };
  return (rows, column) => {
    for (let row = 0; row < rows.count; row++) {
      const [start, end] = [rows.start(row, column), rows.end(row, column)];
      if (start < end && !fits(rows.bytes, start, end) && !holds(rows.cell(row, column) as string)) return false;
    }
    return true;
  };
}

function copyStatement(
  fields: readonly Field[],
  input: string,
  output: string,
  sizes: { row: number; longestLine: number },
): string {
  const columns = fields.map((field, index) => `c${index}: '${field.kind === "binary" ? "varchar" : typeOf(field)}'`);
  const values = fields.map(
    ({ name, kind }, index) => `${kind === "binary" ? `unhex(c${index}[3:])` : `c${index}`} as ${quoted(name)}`,
  );
  const { longestLine } = sizes;
  const csv = `read_csv(${literal(input)}, columns = {${columns.join(", ")}}, auto_detect = false, header = false,
    delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false, compression = 'none',
    max_line_size = ${longestLine}, buffer_size = ${4 * longestLine})`;
  const groupRows = Math.max(1, Math.min(ROW_GROUP_ROWS, Math.floor(ROW_GROUP_BYTES / sizes.row)));
  return `copy (select ${values.join(", ")} from ${csv}) to ${literal(output)} (format parquet, row_group_size ${groupRows})`;
}

/** A column with a value that its type cannot hold is written as text, with a warning. */
export async function* writeParquet(table: Table, load: Load, warnings: Problem[]): AsyncGenerator<Uint8Array> {
  const fields = table.fields.length > 0 ? table.fields.map(storedAs) : [{ name: NO_COLUMNS, kind: "text" } as const];
  requireDistinct(fields.map(({ name }) => name.toLowerCase()));
  const checks = fields.map((field, column) => checkFor(field, table.fields[column]?.enforced));
  const seen = { rows: 0, bytes: 0, largestBatch: 0 };

  async function* checked(): AsyncGenerator<Uint8Array> {
    for await (const rows of table.batches) {
      for (const [column, field] of fields.entries()) {
        if (checks[column]?.(rows, column) !== false) continue;
        warnings.push(problem("column-kept-as-text", { column: field.name, type: typeOf(field) }, "data"));
        [fields[column], checks[column]] = [{ name: field.name, kind: "text" }, undefined];
      }
      seen.rows += rows.count;
      seen.bytes += rows.bytes.length;
      seen.largestBatch = Math.max(seen.largestBatch, rows.bytes.length);
      yield rows.bytes;
    }
  }

  const input = await writeSpool(load, checked());
  const output = spoolPath(load);
  const longestLine = Math.max(seen.largestBatch + 1, MEGABYTE);
  // DuckDB keeps what it has read until it meets its limit, so the limit is no more than these rows need.
  const duckDb = await openDuckDb(load, Math.ceil(LEAST_MEGABYTES + fields.length / 4 + (16 * longestLine) / MEGABYTE));
  try {
    const statement = copyStatement(fields, input, output, {
      row: (seen.bytes / seen.rows || 0) + CELL_OVERHEAD * fields.length,
      longestLine,
    });
    const result = await duckDb.connection.runAndReadAll(statement).catch((error: Error) => {
      load.signal.throwIfAborted();
      // The rest of DuckDB's message quotes the row.
      return fail("parquet-failed", { detail: String(error.message.split(/["\n]/)[0]) }, "unknown");
    });
    const written = Number(result.getRows()[0]?.[0]);
    if (written !== seen.rows) fail("parquet-failed", { detail: `${written}/${seen.rows}` }, "unknown");
  } finally {
    duckDb.close();
  }
  await rm(input);
  yield* readSpool(output);
}
