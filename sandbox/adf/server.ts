import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { Clock } from "../../src/model/clock.js";
import type { Behaviour } from "./behaviour.js";
import { ENTITY_ROUTES, factoryBody } from "./entity-routes.js";
import { Factory, type FactoryOptions } from "./factory.js";
import { type PlannedFault, refusalFor } from "./faults.js";
import { FACTORY_PATH, type Listening, listen, send } from "./listen.js";
import { badRequest, notFound, Refusal } from "./refusal.js";
import type { Call, Route } from "./route.js";
import { RUN_ROUTES } from "./run-routes.js";

export interface AdfOptions {
  readonly clock: Clock;
  /** For every factory, unless it says otherwise. */
  readonly behaviour?: Partial<Behaviour>;
  readonly port?: number;
}

export interface AdfStandIn extends Listening {
  /** A second factory of the same name replaces the first. */
  addFactory(options?: FactoryOptions): Factory;
  /** Lets everything happen that the clock has made due. Each request does this too. */
  advance(): void;
}

const ROUTES = [...RUN_ROUTES, ...ENTITY_ROUTES].map((route) => ({
  route,
  pattern: new RegExp(`^${route.request.replaceAll("*", "([^/]+)")}$`, "i"),
}));
const FACTORY_LIST =
  /^(\/subscriptions\/[^/]+(?:\/resourceGroups\/[^/]+)?\/)providers\/Microsoft\.DataFactory\/factories$/i;

/** Data Factory's management API on 127.0.0.1. */
export async function startAdf({ clock, behaviour, port }: AdfOptions): Promise<AdfStandIn> {
  const factories = new Map<string, Factory>();
  const server = await listen((request, response) => handle(factories, request, response), port);
  return {
    ...server,
    addFactory(options = {}) {
      const factory = new Factory(clock, server.url, { ...options, behaviour: { ...behaviour, ...options.behaviour } });
      factories.set(factory.world.id.toLowerCase(), factory);
      return factory;
    },
    advance() {
      for (const factory of factories.values()) factory.advance();
    },
  };
}

async function handle(
  factories: Map<string, Factory>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const url = new URL(request.url ?? "", `http://${request.headers.host}`);
  const body = parseBody(await text(request));
  if (!url.searchParams.has("api-version")) {
    throw new Refusal(400, "MissingApiVersionParameter", "The api-version query parameter is required.");
  }
  const scope = FACTORY_LIST.exec(url.pathname)?.[1]?.toLowerCase();
  if (scope) {
    const value = [...factories].filter(([id]) => id.startsWith(scope)).map(([, factory]) => factoryBody(factory));
    return send(response, 200, { value });
  }
  const id = FACTORY_PATH.exec(url.pathname)?.[0] ?? notFound(url.pathname);
  const factory = factories.get(decodeURIComponent(id).toLowerCase());
  if (!factory) throw new Refusal(404, "ResourceNotFound", `The Resource '${id}' was not found.`);
  const line = `${request.method} ${url.pathname.slice(id.length)}`;
  const { route, pattern } = ROUTES.find((each) => each.pattern.test(line)) ?? notFound(line);
  const names = pattern.exec(line)?.slice(1).map(decodeURIComponent) ?? [];
  respond(route, { factory, names, url, headers: request.headers, body }, response);
}

function respond(route: Route, call: Call, response: ServerResponse): void {
  const { faults, meter, world } = call.factory;
  call.factory.advance();
  meter.calls[route.operation] = (meter.calls[route.operation] ?? 0) + 1;
  faults.admit(route.action, world.id);
  if (route.monitoring) meter.countQuery(world.timeline.now, faults.queryLimit);
  const fault = faults.take(route.operation);
  const answer = !fault || fault.afterEffect ? route.answer(call) : undefined;
  if (fault) strike(fault, response);
  else send(response, 200, answer);
}

function strike(fault: PlannedFault, response: ServerResponse): void {
  const { answer } = fault;
  fault.onStrike?.();
  if (typeof answer === "number") throw refusalFor({ ...fault, answer });
  if (answer === "drop") response.destroy();
}

function parseBody(body: string): unknown {
  try {
    return body === "" ? {} : JSON.parse(body);
  } catch {
    return badRequest("The request body is not valid JSON.");
  }
}
