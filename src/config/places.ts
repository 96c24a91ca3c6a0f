import { posix } from "node:path";
import type { Connection } from "./schema/connections.js";

/**
 * The same for two spellings of one file, by any two connections, as far as their settings show.
 * A folder may be on a disk or a share that ignores letter case, which Azure's stores never do.
 */
export function fileKey(connection: Connection, path: string): string {
  const within = (store: string): string => posix.join(store, path.replaceAll("\\", "/"));
  if (connection.type === "local") return within(connection.root).normalize().toLowerCase();
  if (connection.type !== "adls" && connection.type !== "blob") return within(connection.name);
  const account = connection.url?.replace(/\?.*/, "").replace(".dfs.", ".blob.") ?? connection.connectionString;
  return within(`${account ?? connection.name}/${connection.container ?? ""}`);
}
