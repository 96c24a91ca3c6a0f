import { text } from "node:stream/consumers";
import { onTestFinished, vi } from "vitest";
import { serveOnLoopback } from "../../sandbox/serve-on-loopback.js";

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

export const linesOf = (log) =>
  log
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** A web service that keeps what it is sent. `answer` gives the status and the JSON body. */
export async function startListener(answer = () => [200, {}]) {
  const requests = [];
  const { origin, stop } = await serveOnLoopback(async (request, response) => {
    requests.push({ url: request.url, headers: request.headers, body: await text(request) });
    const [status, body] = answer(requests.at(-1));
    response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  onTestFinished(stop);
  return { origin, requests };
}

export async function started(starting) {
  const standIn = await starting;
  onTestFinished(() => (standIn.stop ?? standIn.close).call(standIn));
  return standIn;
}
