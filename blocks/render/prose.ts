import type { KnownBlock, RichTextBlock, RichTextElement, RichTextSection } from "@slack/types";
import type { Line, Span } from "../doc.js";
import { isWebAddress, preformatted, REMARK_ROOM, remarks, type Space, sizeOf, smallPrint } from "./elements.js";
import { clean, clip, head, sum, textOf } from "./plain.js";
import { share } from "./share.js";

// Everything here is rich text or plain text, in which Slack reads no markup and so no mention.

const LEAST_LINE = 200;
const LEAST_SPAN = 40;

function elementOf(span: Span): RichTextElement {
  const text = clean(textOf(span));
  if (typeof span === "string") return { type: "text", text };
  if ("bold" in span) return { type: "text", text, style: { bold: true } };
  if ("code" in span) return { type: "text", text, style: { code: true } };
  if ("url" in span)
    return isWebAddress(span.url) ? { type: "link", url: span.url, text: text || span.url } : { type: "text", text };
  if (/^[UW][A-Z0-9]{1,20}$/.test(span.mention)) return { type: "user", user_id: text };
  return /^S[A-Z0-9]{1,20}$/.test(span.mention) ? { type: "usergroup", usergroup_id: text } : { type: "text", text };
}

function elementsOf(line: Line): RichTextElement[] {
  return line.map(elementOf).filter((element) => sizeOf(element) > 0);
}

function shorten(elements: readonly RichTextElement[], room: number): RichTextElement[] {
  if (sizeOf(elements) <= room) return [...elements];
  const allowances = share(
    elements.map((element) => sizeOf(element)),
    room - 1,
    LEAST_SPAN,
  );
  const kept = allowances.map((allowed, index): RichTextElement => {
    const element = elements[index] as RichTextElement;
    if (sizeOf(element) <= allowed) return element;
    if (element.type === "text") return { ...element, text: clip(element.text, allowed) };
    return element.type === "link" ? { type: "text", text: clip(element.text ?? "", allowed) } : element;
  });
  return kept.length < elements.length ? [...kept, { type: "text", text: "…" }] : kept;
}

/** As many lines as fit, each with one character to spare for a line break. */
function fitLines(lines: readonly Line[], room: number): RichTextElement[][] {
  const candidates = lines.slice(0, room).map(elementsOf);
  const wants = candidates.map((elements) => sizeOf(elements) + 1);
  const allowances = share(wants, sum(wants) <= room ? room : room - REMARK_ROOM, LEAST_LINE);
  return allowances.map((allowed, index) => shorten(candidates[index] ?? [], allowed - 1));
}

function sectionOf(elements: RichTextElement[]): RichTextSection {
  return { type: "rich_text_section", elements };
}

export function textBlocks(lines: readonly Line[], { room, words }: Space): KnownBlock[] {
  const kept = fitLines(lines, room);
  const lineBreak: RichTextElement = { type: "text", text: "\n" };
  const elements = kept.flatMap((line, index) => (index > 0 ? [lineBreak, ...line] : line));
  const text: RichTextBlock[] = kept.flat().length > 0 ? [{ type: "rich_text", elements: [sectionOf(elements)] }] : [];
  return [...text, ...remarks(kept.length < lines.length && words.moreLines(lines.length - kept.length))];
}

export function listBlocks(all: readonly Line[], maxItems: number | undefined, { room, words }: Space): KnownBlock[] {
  const items = all.filter((item) => item.some((span) => clean(textOf(span))));
  const wanted = items.slice(0, maxItems);
  const kept = fitLines(wanted, wanted.length < items.length ? room - REMARK_ROOM : room);
  const list: RichTextBlock = {
    type: "rich_text",
    elements: [{ type: "rich_text_list", style: "bullet", elements: kept.map(sectionOf) }],
  };
  return [
    ...(kept.length > 0 ? [list] : []),
    ...remarks(kept.length < items.length && words.more(items.length - kept.length)),
  ];
}

export function codeBlocks(code: string, { room, words }: Space): KnownBlock[] {
  const text = clean(code).trimEnd();
  if (text.length <= room) return text ? [preformatted(text)] : [];
  const kept = head(text, room - REMARK_ROOM);
  return [preformatted(kept || "…"), smallPrint(words.moreCharacters(text.length - kept.length))];
}

/** Slack's small print takes styles only as markup, so a note that has any is set as ordinary text. */
export function noteBlocks(line: Line, space: Space): KnownBlock[] {
  if (!line.every((span) => typeof span === "string")) return textBlocks([line], space);
  const text = clean(line.join("")).trim();
  return text ? [smallPrint(clip(text, space.room))] : [];
}
