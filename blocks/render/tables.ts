import type { KnownBlock, TableBlock } from "@slack/types";
import type { Table } from "../doc.js";
import { alignRows, type Rows } from "./columns.js";
import { preformatted, REMARK_ROOM, remarks, type Space } from "./elements.js";
import { clip, label, oneLine, sum } from "./plain.js";

const MAX_COLUMNS = 20;
const MAX_RICH_ROWS = 99;
const MAX_CLASSIC_ROWS = 1000;
const LONGEST_CELL = 300;
const PHONE_WIDTH = 38;
const DESKTOP_WIDTH = 72;

/** The header and the first `most` rows. Where rows are too long for a few to fit, their longest cells are cut. */
function cellsOf(table: Table, most: number, room: number): Rows {
  const columns = table.columns.slice(0, MAX_COLUMNS);
  const rows = [columns.map(({ title }) => title), ...table.rows.slice(0, Math.min(most, table.maxRows ?? most))];
  const perRow = room / Math.min(rows.length, 3);
  return rows.map((row) => {
    const cells = columns.map((_, index) => clip(oneLine(row[index] ?? ""), LONGEST_CELL));
    const longest = Math.max(2, Math.floor(perRow / cells.length));
    return sum(cells.map(({ length }) => length)) <= perRow ? cells : cells.map((cell) => clip(cell, longest));
  });
}

/** How many rows fit, the header among them. */
function fitting(sizes: readonly number[], room: number): number {
  let left = room;
  const first = sizes.findIndex((size) => {
    left -= size;
    return left < 0;
  });
  return first < 0 ? sizes.length : first;
}

function leftOut({ rows, columns }: Table, kept: number, { words }: Space, more = words.more): KnownBlock[] {
  const shown = Math.max(0, kept - 1);
  return remarks(
    shown < rows.length && more(rows.length - shown),
    columns.length > MAX_COLUMNS && words.moreColumns(columns.length - MAX_COLUMNS),
  );
}

export function richTable(table: Table, space: Space): KnownBlock[] {
  const room = space.room - REMARK_ROOM;
  const rows = cellsOf(table, MAX_RICH_ROWS, room).map((row) => row.map((cell) => label(cell, LONGEST_CELL)));
  const kept = fitting(
    rows.map((row) => row.join("").length),
    room,
  );
  const block: TableBlock = {
    type: "table",
    column_settings: table.columns.slice(0, MAX_COLUMNS).map(({ align }) => (align ? { align } : { is_wrapped: true })),
    rows: rows.slice(0, kept).map((row) => row.map((text) => ({ type: "raw_text", text }))),
  };
  return [...(kept > 1 ? [block] : []), ...leftOut(table, kept, space)];
}

export function classicTable(table: Table, space: Space, more?: (count: number) => string): KnownBlock[] {
  const room = space.room - REMARK_ROOM;
  const cells = cellsOf(table, MAX_CLASSIC_ROWS, room);
  // Rows that cannot fit even unpadded must not widen the columns.
  const candidates = cells.slice(
    0,
    fitting(
      cells.map((row) => row.join(" ").length),
      room,
    ),
  );
  const lines = alignRows(candidates, table.columns.slice(0, MAX_COLUMNS), DESKTOP_WIDTH, PHONE_WIDTH);
  const kept = fitting(
    lines.map(({ length }) => length + 1),
    room,
  );
  const text = lines.slice(lines[0] ? 0 : 1, kept).join("\n");
  return [...(kept > 1 && text.trim() ? [preformatted(text)] : []), ...leftOut(table, kept, space, more)];
}
