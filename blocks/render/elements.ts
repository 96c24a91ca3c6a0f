import type { ContextBlock, KnownBlock, PlainTextElement, RichTextBlock } from "@slack/types";
import type { RenderWords } from "../text/en/render.js";
import { label, sum } from "./plain.js";

/** What one part may take up. */
export interface Space {
  /** Characters of text. */
  readonly room: number;
  readonly words: RenderWords;
}

/** Enough for any of the renderers' own remarks about what was left out. */
export const REMARK_ROOM = 80;

const TEXT_KEYS = new Set(["text", "title", "label", "name", "categories", "url", "user_id", "usergroup_id"]);

/** How much of Slack's allowance for text a payload uses, in UTF-16 units. */
export function sizeOf(value: unknown, key = ""): number {
  if (typeof value === "string") return TEXT_KEYS.has(key) ? value.length : 0;
  if (Array.isArray(value)) return sum(value.map((item) => sizeOf(item, key)));
  if (typeof value !== "object" || value === null) return 0;
  return sum(Object.entries(value).map(([name, child]) => sizeOf(child, name)));
}

export function plainText(text: string, max: number): PlainTextElement {
  // Without this, the middle of 12:100:5 would turn into an emoji.
  return { type: "plain_text", text: label(text, max), emoji: false };
}

export function smallPrint(text: string): ContextBlock {
  return { type: "context", elements: [plainText(text, 2000)] };
}

export function remarks(...texts: readonly (string | false)[]): KnownBlock[] {
  const said = texts.filter(Boolean);
  return said.length > 0 ? [smallPrint(said.join(" · "))] : [];
}

export function preformatted(text: string): RichTextBlock {
  return { type: "rich_text", elements: [{ type: "rich_text_preformatted", elements: [{ type: "text", text }] }] };
}

export function isWebAddress(url: string): boolean {
  return url.length <= 3000 && /^https?:\/\/[^\s\p{Control}\p{Surrogate}]+$/u.test(url) && URL.canParse(url);
}
