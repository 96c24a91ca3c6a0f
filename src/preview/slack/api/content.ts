import type { KnownBlock, MessageMetadata } from "@slack/types";
import type { Context } from "../context.js";
import type { Message } from "../model.js";
import { InvalidPayload, refuse, refuseInvalid } from "../refusal.js";
import { validateMessage } from "../validate.js";
import { type Fields, isFields, nodesOf } from "../walk.js";
import { APP, TEAM } from "../workspace.js";

const NEW_BLOCKS = ["table", "data_table", "data_visualization"];

/** Form fields arrive as text, JSON fields as they are. */
export function isTrue(value: unknown): boolean {
  return value === true || value === "true" || value === "1";
}

export function contentOf(args: Fields, { faults }: Context): Pick<Message, "text" | "blocks"> {
  const content = { text: String(args.text ?? ""), blocks: (args.blocks ?? []) as KnownBlock[] };
  refuseInvalid(validateMessage(content), "invalid_blocks");
  const unsupported = faults.refusesNewBlocks && nodesOf(content).find(({ type }) => NEW_BLOCKS.includes(`${type}`));
  if (unsupported) refuse("invalid_blocks", { errors: [`unsupported type: ${unsupported.type}`] });
  return content;
}

function isScalar(value: unknown): boolean {
  return typeof value !== "object";
}

function isFlat(value: unknown): boolean {
  return isScalar(value) || (isFields(value) && Object.values(value).every(isScalar));
}

/** Slack drops bad metadata with a mere warning. Refusing it shows the fault at once. */
export function metadataOf({ metadata }: Fields): Pick<Message, "metadata"> {
  if (metadata === undefined) return {};
  const { event_type, event_payload } = isFields(metadata) ? metadata : ({} as Fields);
  if (typeof event_type !== "string" || !/^[\w-]+$/.test(event_type)) {
    throw new InvalidPayload("invalid_metadata_format", ["/metadata/event_type: only letters, digits, _ and -"]);
  }
  if (!isFields(event_payload) || !Object.values(event_payload).flat().every(isFlat)) {
    throw new InvalidPayload("invalid_metadata_schema", ["/metadata/event_payload: must be at most one level deep"]);
  }
  return { metadata: metadata as MessageMetadata };
}

/** A reply to a reply joins the same thread. With no such parent, the message goes to the channel. */
export function threadOf(args: Fields, channel: string, { workspace }: Context): Partial<Message> {
  const parent = workspace.messages.get(String(args.thread_ts));
  if (parent?.channel !== channel || parent.visibleTo) return {};
  return { thread_ts: parent.thread_ts ?? parent.ts, reply_broadcast: isTrue(args.reply_broadcast) };
}

/** A message as the Web API and interaction payloads spell it. */
export function wireMessage(message: Message, withMetadata: boolean): Fields {
  const { ts, user, text, blocks, thread_ts, username, icon_emoji, metadata } = message;
  return {
    type: "message",
    team: TEAM.id,
    ...{ ts, user, text, thread_ts, username },
    ...(blocks.length > 0 && { blocks }),
    ...(user === APP.userId && { bot_id: APP.botId, app_id: APP.id }),
    ...(message.reply_broadcast && { subtype: "thread_broadcast" }),
    ...(icon_emoji && { icons: { emoji: icon_emoji } }),
    ...(metadata && withMetadata && { metadata }),
  };
}
