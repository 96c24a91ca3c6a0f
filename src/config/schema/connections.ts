import * as z from "zod";
import { positive, text } from "./values.js";

const shared = { concurrency: positive.optional() };

const storage = {
  ...shared,
  url: text.optional(),
  key: text.optional(),
  connectionString: text.optional(),
  container: text.optional(),
};

export const connection = z.discriminatedUnion("type", [
  z.strictObject({
    ...shared,
    type: z.literal("cosmos"),
    endpoint: text.optional(),
    key: text.optional(),
    connectionString: text.optional(),
    database: text,
    maxRuPerSecond: positive.optional(),
  }),
  z.strictObject({ ...storage, type: z.literal("adls") }),
  z.strictObject({ ...storage, type: z.literal("blob") }),
  z.strictObject({ ...shared, type: z.literal("local"), root: text }),
  z.strictObject({ ...shared, type: z.literal("postgres"), url: text }),
  z.strictObject({ ...shared, type: z.literal("mssql"), url: text }),
  z.strictObject({ ...shared, type: z.literal("sqlite"), path: text }),
  z.strictObject({ ...shared, type: z.literal("databricks"), url: text, token: text.optional() }),
]);

/** A connection with its name, and with local paths made absolute. */
export type Connection = z.output<typeof connection> & { readonly name: string };
export type ConnectionOf<Type extends Connection["type"]> = Extract<Connection, { type: Type }>;
