import type { WebClient } from "@slack/web-api";
import { Refused } from "./refusal.js";

/** Only a post takes a channel by name. */
export async function channelIdOf(client: WebClient, channel: string): Promise<string> {
  if (/^[CGD][A-Z0-9]+$/.test(channel)) return channel;
  const wanted = channel.replace(/^#/, "").toLowerCase();
  let cursor: string | undefined;
  do {
    const page = await client.conversations.list({ types: "public_channel,private_channel", limit: 1000, cursor });
    const id = page.channels?.find(({ name }) => name === wanted)?.id;
    if (id) return id;
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
  throw new Refused({ kind: "channel", error: "channel_not_found" });
}
