import type { CosmosClientOptions } from "@azure/cosmos";
import type { ConnectionOf } from "../../config/schema/connections.js";
import { fail } from "../../model/problem.js";
import { checkedUrl, entraCredential } from "../azure-credential.js";
import { cached } from "../clients.js";
import { RuLimiter } from "./ru-limiter.js";

const EXAMPLE = "https://ACCOUNT.documents.azure.com";

/** What all reads on one connection share. */
export interface Account {
  readonly connection: ConnectionOf<"cosmos">;
  readonly access: Pick<CosmosClientOptions, "endpoint" | "key" | "aadCredentials">;
  readonly limiter: RuLimiter | undefined;
}

export function openAccount(connection: ConnectionOf<"cosmos">): Promise<Account> {
  return cached(connection, async () => {
    const { name, connectionString, maxRuPerSecond } = connection;
    const part = (key: string): string | undefined =>
      connectionString?.match(new RegExp(`(?:^|;)\\s*${key}=([^;]+)`, "i"))?.[1]?.trim();
    if (!connection.endpoint && !connectionString) fail("setting-missing", { connection: name, setting: "endpoint" });
    const url = checkedUrl(connection.endpoint ?? part("AccountEndpoint") ?? "", name, EXAMPLE);
    const key = connection.key ?? part("AccountKey");
    return {
      connection,
      access: { endpoint: url.href, ...(key ? { key } : { aadCredentials: entraCredential(name, url) }) },
      limiter: maxRuPerSecond === undefined ? undefined : new RuLimiter(maxRuPerSecond),
    };
  });
}
