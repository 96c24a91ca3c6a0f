import type { IncomingMessage } from "node:http";
import { type Answer, pathOf, type Route, readBody, sendWhenReady } from "../http.js";
import { grantedScopes } from "./api/access.js";
import { postByResponseUrl, postByWebhook } from "./api/hooks.js";
import { callMethod } from "./api/web-api.js";
import type { Context } from "./context.js";
import type { Fault } from "./faults.js";
import { attempt, record } from "./log.js";
import type { Channel } from "./model.js";
import { Refusal, refuse } from "./refusal.js";
import { type Fields, isFields } from "./walk.js";

interface Endpoint {
  /** Its name in the call log and in faults. */
  readonly method: string;
  handle(args: Fields, token: unknown): Fields | undefined;
  answer(result: Fields | Refusal): Answer;
}

const JSON_FIELDS = ["blocks", "metadata", "view", "message"];

const HOOK_STATUS: Readonly<Record<string, number>> = {
  action_prohibited: 403,
  no_service: 404,
  expired_url: 404,
  used_url: 404,
  channel_is_archived: 410,
};

function parseArguments(request: IncomingMessage, body: string): Fields | undefined {
  try {
    const isJson = request.headers["content-type"]?.includes("json") || body.startsWith("{");
    const fields: unknown = isJson ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body));
    if (!isFields(fields)) return undefined;
    const nested = JSON_FIELDS.filter((key) => typeof fields[key] === "string");
    return { ...fields, ...Object.fromEntries(nested.map((key) => [key, JSON.parse(String(fields[key]))])) };
  } catch {
    return undefined;
  }
}

function webApi(method: string, context: Context): Endpoint {
  return {
    method,
    handle: (args, token) => callMethod(method, token, args, context),
    answer: (result) => ({
      status: 200,
      body: result instanceof Refusal ? { ok: false, error: result.code, ...result.details } : { ok: true, ...result },
      headers: { "x-oauth-scopes": grantedScopes(context).join(",") },
    }),
  };
}

function hook(method: string, post: (args: Fields) => void): Endpoint {
  return {
    method,
    handle: (args) => void post(args),
    answer: (result) =>
      result instanceof Refusal
        ? { status: HOOK_STATUS[result.code] ?? 400, body: result.code }
        : { status: 200, body: "ok" },
  };
}

function answerOfFault(fault: Fault): Answer | undefined {
  if (fault.kind === "server-error") return { status: 500, body: "Internal Server Error" };
  if (fault.kind !== "rate-limit") return undefined;
  return { status: 429, body: { ok: false, error: "ratelimited" }, headers: { "retry-after": `${fault.retryAfter}` } };
}

async function serve(request: IncomingMessage, endpoint: Endpoint, context: Context): Promise<Answer | undefined> {
  const { method } = endpoint;
  const parsed = parseArguments(request, await readBody(request));
  const { token, ...args } = parsed ?? {};
  const planned = context.faults.take(method);
  if (planned?.kind === "stall") await planned.until;
  const fault = planned?.kind === "stall" ? undefined : planned;
  const reachesSlack = !fault || fault.kind === "refusal" || fault.kind === "drop-after-storing";
  const run = (): Fields => {
    if (fault?.kind === "refusal") refuse(fault.code);
    if (!parsed) refuse("invalid_payload");
    return endpoint.handle(args, request.headers.authorization?.replace("Bearer ", "") ?? token) ?? {};
  };
  const result = reachesSlack ? attempt(context, method, args, run) : {};
  const outcome = result instanceof Refusal ? result.code : (fault?.kind ?? "ok");
  record(context, { method, args, outcome });
  return fault && fault.kind !== "refusal" ? answerOfFault(fault) : endpoint.answer(result);
}

/** The Web API, the incoming webhook and response URLs. */
export function slackEndpoints(context: Context, webhookChannel: Channel): Route {
  const endpoints = new Map<string, (name: string) => Endpoint>([
    ["api", (method) => webApi(method, context)],
    ["services", (secret) => hook("webhook", (args) => postByWebhook(secret, webhookChannel, args, context))],
    ["respond", (id) => hook("response_url", (args) => postByResponseUrl(id, args, context))],
  ]);
  return (request, response) => {
    const [, kind = "", name = ""] = pathOf(request).split("/");
    const endpoint = endpoints.get(kind)?.(name);
    if (endpoint) sendWhenReady(response, serve(request, endpoint, context));
    return endpoint !== undefined;
  };
}
