import type { KyselyPlugin, UnknownRow } from "kysely";
import { BOOLEAN_COLUMNS, JSON_COLUMNS } from "./tables.js";

export function encodeValue(value: unknown): unknown {
  if (typeof value === "boolean") return Number(value);
  return typeof value === "object" && value !== null ? JSON.stringify(value) : value;
}

function decodeRow(row: UnknownRow): void {
  for (const column in row) {
    const value = row[column];
    if (value === null) continue;
    if (JSON_COLUMNS.has(column)) row[column] = JSON.parse(value as string);
    else if (BOOLEAN_COLUMNS.has(column)) row[column] = value === 1;
  }
}

export const decodeResults: KyselyPlugin = {
  transformQuery: ({ node }) => node,
  async transformResult({ result }) {
    result.rows?.forEach(decodeRow);
    return result;
  },
};
