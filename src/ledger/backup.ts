import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { fail } from "../model/problem.js";
import { isPostgres } from "./dialect.js";

/** Writes a consistent, private copy of a SQLite ledger that may be in use. It is not migrated, nor is `path` replaced. */
export async function backUp(state: string, path: string): Promise<void> {
  if (isPostgres(state)) fail("backup-on-postgres", {});
  if (existsSync(path)) fail("file-exists", { path });
  if (!existsSync(state)) fail("state-unavailable", { detail: `${state} does not exist` });
  const { default: Database } = await import("better-sqlite3");
  const partial = `${path}.${process.pid}.partial`;
  const database = new Database(state, { fileMustExist: true });
  try {
    writeFileSync(partial, "", { mode: 0o600 });
    database.prepare("vacuum into ?").run(partial);
    renameSync(partial, path);
  } catch (error) {
    fail("backup-failed", { path, detail: (error as Error).message });
  } finally {
    database.close();
    rmSync(partial, { force: true });
  }
}
