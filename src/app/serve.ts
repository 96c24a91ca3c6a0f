import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { SlackSettings } from "../config/schema/slack.js";
import { SECOND } from "../model/clock.js";
import { fail } from "../model/problem.js";
import { type Bot, startBot } from "../slack/bot.js";
import { openSender } from "../slack/outbox/open-sender.js";
import type { App } from "./app.js";
import { checkHealth } from "./health.js";
import { Service } from "./service.js";

/** Within the 30 s that container platforms allow between SIGTERM and SIGKILL. */
const DRAIN = 20 * SECOND;

/** Gives false for a request that is not its own. */
type Routes = (request: IncomingMessage, response: ServerResponse) => boolean;

interface Front {
  readonly url: string;
  readonly settings: SlackSettings;
  stop(): Promise<void>;
}

export interface Serving {
  readonly url: string;
  readonly isPreview: boolean;
  readonly service: Service;
  stop(grace?: number): Promise<void>;
}

async function listenFor(
  settings: SlackSettings,
  { host, port }: App["config"]["http"],
  routes: Routes,
): Promise<Front> {
  const server = createServer((request, response) => {
    if (!routes(request, response)) response.writeHead(404).end();
  });
  await once(server.listen(port, host), "listening");
  return {
    settings,
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close().closeAllConnections();
    },
  };
}

async function openFront(app: App, routes: Routes): Promise<Front> {
  const { slack, http } = app.config;
  try {
    if (slack?.botToken || slack?.webhookUrl) return await listenFor(slack, http, routes);
    const { startPreview } = await import("../preview/preview.js");
    const preview = await startPreview({
      clock: app.clock,
      port: http.port,
      command: slack?.command ?? "/pipeline",
      fallback: routes,
    });
    app.config = { ...app.config, slack: { ...slack, ...preview.settings } };
    return preview;
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    if (syscall === "listen") fail("port-unavailable", { address: `${http.host}:${http.port}`, reason: String(code) });
    throw error;
  }
}

/** Opens the port and connects to Slack, or to the preview. The caller starts, or settles, the service. */
export async function serve(app: App): Promise<Serving> {
  let running: { service: Service; bot: Bot | undefined } | undefined;
  const routes: Routes = (request, response) => {
    const path = request.url?.split("?")[0];
    if (path === "/slack/events" && request.method === "POST" && running?.bot?.onRequest) {
      running.bot.onRequest(request, response);
      return true;
    }
    if (path !== "/healthz" || !running) return false;
    void checkHealth(app, running.service, running.bot).then((health) =>
      response.writeHead(health.ok ? 200 : 503, { "content-type": "application/json" }).end(JSON.stringify(health)),
    );
    return true;
  };
  const engines = await app.engines();
  const configured = app.config.slack;
  const front = await openFront(app, routes);
  const isPreview = front.settings !== configured;
  const sender = openSender(app, front.settings, isPreview);
  const service = new Service(app, engines, { sender });
  const bot = startBot(front.settings, { context: app, dispatcher: app.dispatcher, wake: () => service.wake() });
  running = { service, bot };
  await bot?.started;
  return {
    url: front.url,
    isPreview,
    service,
    async stop(grace = DRAIN) {
      await bot?.stop();
      await service.stop(grace);
      await sender.stop().catch(() => {});
      await front.stop();
    },
  };
}
