import type { HomeView, KnownBlock, MessageMetadata, ModalView, PlainTextOption } from "@slack/types";

export interface User {
  readonly id: string;
  readonly name: string;
  readonly kind: "member" | "guest" | "outsider" | "bot";
}

export interface Channel {
  readonly id: string;
  readonly name: string;
  readonly isPrivate: boolean;
  /** Whether the bot is in it. */
  isMember: boolean;
  isArchived: boolean;
}

/** A message at one moment. An edit makes a new value with the same `ts`. */
export interface Message {
  readonly channel: string;
  /** Unique in the whole workspace. */
  readonly ts: string;
  readonly user: string;
  readonly text: string;
  readonly blocks: readonly KnownBlock[];
  readonly edits: number;
  readonly thread_ts?: string;
  readonly reply_broadcast?: boolean;
  readonly metadata?: MessageMetadata;
  readonly username?: string;
  readonly icon_emoji?: string;
  /** Set on an ephemeral message. */
  readonly visibleTo?: string;
}

export type ViewContent = (ModalView | HomeView) & { readonly blocks: KnownBlock[] };

/** A modal or Home tab at one moment, as one user sees it. */
export type OpenView = ViewContent & { readonly id: string; readonly hash: string; readonly user: string };

/** Text or a date; an option or its value; the ticked values, or true for all. */
export type InputValue = string | boolean | readonly string[] | PlainTextOption;

/** Inputs by label, block_id or action_id. One that is left out keeps its initial value. */
export type InputValues = Readonly<Record<string, InputValue>>;

export type Change =
  | { readonly kind: "message"; readonly message: Message }
  | { readonly kind: "deleted"; readonly ts: string }
  | { readonly kind: "view" | "channel" | "traffic" };
