import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Refusal } from "./refusal.js";

export interface Listening {
  readonly url: string;
  close(): Promise<void>;
}

export const FACTORY_PATH =
  /^\/subscriptions\/[^/]+\/resourceGroups\/[^/]+\/providers\/Microsoft\.DataFactory\/factories\/[^/]+/i;

/** Serves on 127.0.0.1, and answers what `handle` throws as the management API would. */
export async function listen(
  handle: (request: IncomingMessage, response: ServerResponse) => Promise<void>,
  port = 0,
): Promise<Listening> {
  const server = createServer((request, response) => {
    handle(request, response).catch((error: unknown) => {
      const { status, code, message, headers } =
        error instanceof Refusal ? error : new Refusal(500, "StandInFailed", String((error as Error).stack));
      send(response, status, { error: { code, message, target: null, details: null } }, headers);
    });
  });
  // A test that keeps the event loop busy must not find its idle connection closed under it.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

export function send(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  const type = body === undefined ? {} : { "content-type": "application/json; charset=utf-8" };
  response.writeHead(status, { ...type, ...headers }).end(JSON.stringify(body));
}
