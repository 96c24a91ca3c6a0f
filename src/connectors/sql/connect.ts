import type { Connection } from "../../config/schema/connections.js";
import { fail } from "../../model/problem.js";
import type { Session } from "./session.js";

export const isDatabase = ({ type }: Connection): boolean => ["postgres", "mssql", "sqlite"].includes(type);

/** Only a sink may make a SQLite file: for anything else, a missing one is a mistyped path. */
export async function connect(connection: Connection, signal?: AbortSignal, mayCreate = false): Promise<Session> {
  signal?.throwIfAborted();
  switch (connection.type) {
    case "postgres":
      return (await import("../postgres/session.js")).connectPostgres(connection, signal);
    case "mssql":
      return (await import("../mssql/session.js")).connectMssql(connection, signal);
    case "sqlite":
      return (await import("../sqlite/session.js")).connectSqlite(connection, signal, mayCreate);
    default:
      return fail("notADatabase", { connection: connection.name, type: connection.type });
  }
}

/** A sink's short visits, before and after its load. */
export async function withSession<Result>(
  connection: Connection,
  signal: AbortSignal | undefined,
  use: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = await connect(connection, signal, true);
  try {
    return await use(session);
  } finally {
    await session.close();
  }
}
