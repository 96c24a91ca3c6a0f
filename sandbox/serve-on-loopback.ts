import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";

export interface Listening {
  readonly origin: string;
  stop(): Promise<void>;
}

/** Serves on loopback. With `tls`, under the self-signed test certificate that @vercel/cosmosdb-server ships. */
export async function serveOnLoopback(
  handle: (request: http.IncomingMessage, response: http.ServerResponse) => Promise<void>,
  { port = 0, tls = false }: { port?: number; tls?: boolean } = {},
): Promise<Listening> {
  const pem = (name: string): Buffer =>
    readFileSync(createRequire(import.meta.url).resolve(`@vercel/cosmosdb-server/${name}.pem`));
  const listener: http.RequestListener = (request, response) =>
    void handle(request, response).catch(() => response.destroy());
  const server = tls
    ? https.createServer({ cert: pem("cert"), key: pem("key") }, listener)
    : http.createServer(listener);
  server.keepAliveTimeout = 120_000;
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    origin: `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async stop() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
