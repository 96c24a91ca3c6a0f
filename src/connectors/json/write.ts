import { type Field, isNumeric } from "../table/field.js";
import { LF, type Table } from "../table/rows.js";
import { strictIso } from "../table/time-text.js";

const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** What is not of its column's type, such as NaN or text in a SQLite number, is written as a string. */
function writerFor({ kind, enforced }: Field): (cell: string) => string {
  const asString = (cell: string): string => JSON.stringify(cell);
  if (isNumeric(kind)) return (cell) => (NUMBER.test(cell) ? cell : asString(cell));
  if (kind === "boolean") return (cell) => (cell === "true" || cell === "false" ? cell : asString(cell));
  if (kind === "json") return (cell) => (enforced || isJson(cell) ? cell.replace(/[\r\n]/g, " ") : asString(cell));
  return kind.startsWith("timestamp") && enforced ? (cell) => asString(strictIso(cell)) : asString;
}

/** The JSON around the values, with the index of each value's column in its place. */
function skeleton(columns: readonly { path: readonly string[]; index: number }[]): (string | number)[] {
  const names = [...new Set(columns.map(({ path }) => path[0]))];
  const members = names.flatMap((name, position) => {
    const inside = columns
      .filter(({ path }) => path[0] === name)
      .map(({ path, index }) => ({ path: path.slice(1), index }));
    const leaf = inside.find(({ path }) => path.length === 0);
    return [`${position > 0 ? "," : ""}${JSON.stringify(name)}:`, ...(leaf ? [leaf.index] : skeleton(inside))];
  });
  return ["{", ...members, "}"];
}

export async function* writeLines({ fields, batches }: Table): AsyncGenerator<Uint8Array> {
  const parts = [...skeleton(fields.map((field, index) => ({ path: field.path ?? [field.name], index }))), "\n"];
  const writers = fields.map(writerFor);
  for await (const rows of batches) {
    let text = "";
    for (let row = 0; row < rows.count; row++) {
      for (const part of parts) {
        const cell = typeof part === "string" ? part : rows.cell(row, part);
        text += typeof part === "string" || cell === null ? cell : writers[part]?.(cell);
      }
    }
    yield Buffer.from(text);
  }
}

/** JSON lines as one array, still a document to a line. */
export async function* asArray(lines: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let opening = "[\n";
  for await (const chunk of lines) {
    if (chunk.at(-1) !== LF) continue;
    yield Buffer.from(
      opening +
        Buffer.from(chunk)
          .toString("latin1", 0, chunk.length - 1)
          .replaceAll("\n", ",\n"),
      "latin1",
    );
    opening = ",\n";
  }
  yield Buffer.from(opening === "[\n" ? "[]\n" : "\n]\n");
}
