import type { Instant } from "../../model/clock.js";
import type { Faults } from "./faults.js";
import type { Message } from "./model.js";
import type { Fields } from "./walk.js";
import type { Workspace } from "./workspace.js";

export interface Call {
  /** A Web API method, "webhook" or "response_url". */
  readonly method: string;
  readonly args: Fields;
  readonly at: Instant;
  /** "ok", Slack's error, or the kind of fault. */
  readonly outcome: string;
}

export interface Rejection {
  readonly method: string;
  readonly payload: Fields;
  readonly problems: readonly string[];
}

export interface Trigger {
  readonly user: string;
  readonly issuedAt: Instant;
  used: boolean;
}

/** The state behind one `response_url`. */
export interface Responder {
  readonly user: string;
  readonly channel: string;
  readonly issuedAt: Instant;
  /** The message that was clicked, or the last reply to a command. */
  original?: string | undefined;
  readonly isClick: boolean;
  uses: number;
  firstReply?: Message;
}

/** What the parts of one stand-in share. */
export interface Context {
  readonly url: string;
  readonly workspace: Workspace;
  readonly faults: Faults;
  readonly secrets: Readonly<Record<"botToken" | "appToken" | "signingSecret" | "webhook" | "socket", string>>;
  readonly scopes: readonly string[];
  readonly createChannels: boolean;
  readonly triggers: Map<string, Trigger>;
  readonly responders: Map<string, Responder>;
  readonly logLength: number;
  readonly calls: Call[];
  readonly rejected: Rejection[];
}

export type Method = (args: Fields, context: Context) => Fields;
