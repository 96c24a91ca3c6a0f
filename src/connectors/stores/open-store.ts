import type { ConnectionOf } from "../../config/schema/connections.js";
import { cached } from "../clients.js";
import type { FileStore } from "./file-store.js";

export type StoreConnection = ConnectionOf<"local" | "blob" | "adls">;

export function openStore(connection: StoreConnection): Promise<FileStore> {
  return cached(connection, async (): Promise<FileStore> => {
    return new (await import("./local-store.js")).LocalStore(connection as ConnectionOf<"local">);
  });
}
