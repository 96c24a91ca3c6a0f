import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { startPostgres } from "../../sandbox/postgres.js";
import { scratchFolder } from "./scratch.js";

/** For `describe.each`: each kind of ledger, with a function that gives the `state` of a new, empty one. */
export function ledgers() {
  let postgres;
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.stop());
  return [
    ["SQLite", async () => join(scratchFolder(), "state.db")],
    ["Postgres", () => postgres.createDatabase()],
  ];
}
