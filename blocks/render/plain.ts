import type { Span } from "../doc.js";

// Node's stripVTControlCharacters also swallows the text between a sequence and a later bell.
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the purpose
const CONTROL_SEQUENCE = /\x1b\[[\d;?]*[A-Za-z]/g;

let segmenter: Intl.Segmenter | undefined;

export function graphemes(text: string): Intl.Segments {
  segmenter ??= new Intl.Segmenter();
  return segmenter.segment(text);
}

/** Text without anything that could steer a terminal, reorder its neighbours or fail to encode. */
export function clean(text: string): string {
  return text
    .replace(CONTROL_SEQUENCE, "")
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
    .replaceAll("\t", "  ")
    .replace(/(?!\n)[\p{Control}\p{Surrogate}\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");
}

export function oneLine(text: string): string {
  return clean(text).replace(/\n+/g, " ");
}

/** At most `max` UTF-16 units, never ending inside an emoji, a flag or an accented letter. */
export function head(text: string, max: number): string {
  if (text.length <= max) return text;
  return max <= 0 ? "" : text.slice(0, graphemes(text.slice(0, max + 2)).containing(max)?.index);
}

export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${head(text, max - 1)}…`;
}

/** For the many places where Slack refuses an empty string. */
export function label(text: string, max: number): string {
  return clip(oneLine(text).trim(), max) || "–";
}

export function textOf(span: Span): string {
  if (typeof span === "string") return span;
  if ("bold" in span) return span.bold;
  if ("code" in span) return span.code;
  return "mention" in span ? span.mention : span.link || span.url;
}

export function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, n) => total + n, 0);
}
