import { z } from "zod";
import { text } from "./values.js";

const fileFormat = {
  format: z.enum(["jsonl", "json", "csv", "tsv", "parquet", "binary"]).optional(),
  header: z.boolean().optional(),
  delimiter: text.optional(),
  encoding: text.optional(),
};

export const source = z.strictObject({
  connection: text,
  container: text.optional(),
  table: text.optional(),
  path: text.optional(),
  query: text.optional(),
  windowBy: text.optional(),
  ...fileFormat,
  skipBadRows: z.boolean().optional(),
});

export const sink = z.strictObject({
  connection: text,
  path: text.optional(),
  table: text.optional(),
  mode: z.enum(["replace", "window", "upsert", "append"]).optional(),
  key: z.array(text).optional(),
  windowBy: text.optional(),
  ...fileFormat,
});

export type SourceSettings = z.output<typeof source>;
export type SinkSettings = z.output<typeof sink>;
