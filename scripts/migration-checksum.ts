import { createHash } from "node:crypto";
import { MIGRATIONS } from "../src/ledger/migrate.js";

/** Of the statements that lead to this format. */
export function checksumOf(version: number): string {
  const statements = MIGRATIONS.slice(0, version).map((migration) => migration("ID"));
  return createHash("sha256").update(JSON.stringify(statements)).digest("hex");
}
