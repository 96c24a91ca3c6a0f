import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type Clock, SECOND, systemClock } from "../../model/clock.js";
import { MANIFEST_SCOPES } from "../../model/scopes.js";
import { isFromThisOrigin, pathOf, type Route, send } from "../http.js";
import type { Call, Context, Rejection } from "./context.js";
import { Delivery } from "./delivery.js";
import { Driver } from "./driver.js";
import { slackEndpoints } from "./endpoints.js";
import { Faults } from "./faults.js";
import type { Channel, Message, OpenView, User } from "./model.js";
import { textOf } from "./text-of.js";
import { type Predicate, waitFor } from "./wait.js";
import { randomToken, Workspace } from "./workspace.js";

export interface StandInOptions {
  /** Dates messages and expires triggers and response URLs. */
  readonly clock?: Clock | undefined;
  readonly port?: number | undefined;
  /** Granted on top of the manifest's. */
  readonly extraScopes?: readonly string[];
  /** A post to an unknown channel creates it. */
  readonly createChannels?: boolean;
  readonly ackDeadlineMs?: number;
  /** How many entries `calls` and `rejected` keep. */
  readonly logLength?: number;
}

/** Slack on loopback: speaks its wire protocols and refuses what it refuses. */
export class SlackStandIn extends Driver {
  readonly url = this.context.url;
  readonly apiUrl = `${this.url}/api/`;
  readonly webhookUrl = `${this.url}/services/${this.context.secrets.webhook}`;
  readonly botToken = this.context.secrets.botToken;
  readonly appToken = this.context.secrets.appToken;
  readonly signingSecret = this.context.secrets.signingSecret;
  readonly workspace: Workspace = this.context.workspace;
  readonly faults: Faults = this.context.faults;
  readonly calls: readonly Call[] = this.context.calls;
  /** Every payload that the validator refused. */
  readonly rejected: readonly Rejection[] = this.context.rejected;
  readonly guest: User = this.workspace.addUser("guest", { kind: "guest" });
  readonly outsider: User = this.workspace.addUser("outsider", { kind: "outsider" });
  readonly textOf = textOf;
  /** Asked in order. Add to it to serve more on the same port, behind the same origin check. */
  readonly routes: Route[] = [slackEndpoints(this.context, this.channel)];
  readonly #server: Server;

  constructor(server: Server, context: Context, delivery: Delivery) {
    super(context, delivery, context.workspace.addUser("you"), context.workspace.addChannel("data-alerts"));
    this.#server = server;
    server.on("request", (request, response) => {
      if (!isFromThisOrigin(request)) send(response, { status: 403, body: `Open ${this.url} directly.` });
      else if (!this.routes.some((route) => route(request, response)))
        send(response, { status: 404, body: "Not found" });
    });
    server.on("upgrade", (request, stream, head) => {
      const isInvited = isFromThisOrigin(request) && pathOf(request) === `/link/${context.secrets.socket}`;
      if (isInvited && !this.faults.isDown) delivery.accept(request, stream, head);
      else stream.on("error", () => stream.destroy()).end("HTTP/1.1 403 Forbidden\r\n\r\n", () => stream.destroy());
    });
  }

  /** Open Socket Mode connections. */
  get connections(): number {
    return this.delivery.connections;
  }

  /** Every open modal and published Home tab. */
  get views(): OpenView[] {
    return [...this.workspace.views.values()];
  }

  /** Switches from Socket Mode to signed HTTP requests. */
  deliverTo(requestUrl: string | undefined): void {
    this.delivery.requestUrl = requestUrl;
  }

  /** Posts and thread replies, oldest first: of one channel (itself, its ID or its #name) or of all. */
  messages(channel?: Channel | string): Message[] {
    const id = typeof channel === "string" ? (this.workspace.findChannel(channel)?.id ?? channel) : channel?.id;
    return this.workspace.publicMessages(id);
  }

  replies(parent: Message): Message[] {
    return this.messages().filter(({ thread_ts }) => thread_ts === parent.ts);
  }

  ephemerals(user: User = this.user): Message[] {
    return [...this.workspace.messages.values()].filter(({ visibleTo }) => visibleTo === user.id);
  }

  /** The message as it now stands, unless it was deleted. */
  latest(message: Message): Message | undefined {
    return this.workspace.messages.get(message.ts);
  }

  modal(user: User = this.user): OpenView | undefined {
    return this.workspace.viewsOf(user.id, "modal").at(-1);
  }

  home(user: User = this.user): OpenView | undefined {
    return this.workspace.viewsOf(user.id, "home")[0];
  }

  waitFor<Found>(predicate: Predicate<Found>, timeoutMs?: number): Promise<Found> {
    return waitFor(this.context, predicate, timeoutMs);
  }

  async stop(): Promise<void> {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    await this.delivery.close();
    this.#server.closeAllConnections();
    await closed;
  }
}

export async function startSlackStandIn(options: StandInOptions = {}): Promise<SlackStandIn> {
  const { clock = systemClock, port = 0, extraScopes = [], createChannels = false } = options;
  // A client that reuses a connection just as it is closed would see a failure that nobody asked for.
  const server = createServer({ keepAliveTimeout: 600 * SECOND }).listen(port, "127.0.0.1");
  await once(server, "listening");
  const workspace = new Workspace(clock);
  const secrets = {
    botToken: `xoxb-${randomToken()}`,
    appToken: `xapp-${randomToken()}`,
    signingSecret: randomToken(),
    webhook: randomToken(),
    socket: randomToken(),
  };
  const delivery = new Delivery(secrets.signingSecret, options.ackDeadlineMs ?? 3 * SECOND, () =>
    workspace.announce({ kind: "traffic" }),
  );
  const context: Context = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    workspace,
    secrets,
    createChannels,
    faults: new Faults(() => delivery.dropSockets()),
    scopes: [...MANIFEST_SCOPES, ...extraScopes],
    triggers: new Map(),
    responders: new Map(),
    logLength: options.logLength ?? Number.POSITIVE_INFINITY,
    calls: [],
    rejected: [],
  };
  return new SlackStandIn(server, context, delivery);
}
