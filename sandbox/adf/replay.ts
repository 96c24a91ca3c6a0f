import { readFileSync } from "node:fs";
import { FACTORY_PATH, type Listening, listen, send } from "./listen.js";
import { notFound } from "./refusal.js";

/** One recorded request and its answer. `path` is below the factory. */
export interface Exchange {
  readonly time: string | null;
  readonly method: string;
  readonly path: string;
  readonly requestBody?: unknown;
  readonly status: number;
  readonly responseBody: unknown;
}

export interface Replay extends Listening {
  /** Requests for which nothing was recorded; they were answered 404. */
  readonly unmatched: string[];
}

export function readRecording(file: string): Exchange[] {
  return JSON.parse(readFileSync(file, "utf8"));
}

/** Serves recorded answers for any factory. Those to one method and path come in order, and the last one repeats. */
export async function startReplay(exchanges: readonly Exchange[]): Promise<Replay> {
  const left = [...exchanges];
  const unmatched: string[] = [];
  const server = await listen(async (request, response) => {
    const wanted = requestLine(request.method, request.url?.replace(FACTORY_PATH, ""));
    const [exchange, later] = left.filter(({ method, path }) => requestLine(method, path) === wanted);
    if (!exchange) {
      unmatched.push(wanted);
      notFound(wanted);
    }
    if (later) left.splice(left.indexOf(exchange), 1);
    send(response, exchange.status, exchange.responseBody ?? undefined);
  });
  return { ...server, unmatched };
}

function requestLine(method = "", path = ""): string {
  return `${method} ${path.split("?")[0]?.toLowerCase()}`;
}
