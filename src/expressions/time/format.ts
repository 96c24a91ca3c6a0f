import { fail } from "../../model/problem.js";
import { MONTH_NAMES } from "../../windows/calendar.js";
import { offsetText } from "../../windows/zone.js";
import { joinWithin } from "../values.js";
import type { Timestamp } from "./timestamp.js";

export const WEEKDAYS = "Sunday Monday Tuesday Wednesday Thursday Friday Saturday".split(" ");

/** .NET's one-letter formats, in the en-US culture that Data Factory uses. Each key lists the letters of one format. */
const STANDARD = Object.entries({
  d: "M/d/yyyy",
  D: "dddd, MMMM d, yyyy",
  f: "dddd, MMMM d, yyyy h:mm tt",
  FU: "dddd, MMMM d, yyyy h:mm:ss tt",
  g: "M/d/yyyy h:mm tt",
  G: "M/d/yyyy h:mm:ss tt",
  mM: "MMMM d",
  oO: "yyyy-MM-ddTHH:mm:ss.fffffffK",
  rR: "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
  s: "yyyy-MM-ddTHH:mm:ss",
  t: "h:mm tt",
  T: "h:mm:ss tt",
  u: "yyyy-MM-dd HH:mm:ssZ",
  yY: "MMMM yyyy",
});
/** The formats that claim to show UTC. */
const UNIVERSAL = /^[rRuU]$/;
const TOKEN = /'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\\.|%[^%]|\.?F+|([yMdHhmsftzg])\1*|./gs;
const MAX_PATTERN_LENGTH = 1024;

function pad(value: number, width: number): string {
  return String(value).padStart(width, "0");
}

function zoneText(offset: number, width: number): string {
  const text = offsetText(offset);
  return width > 2 ? text : text.charAt(0) + pad(Number(text.slice(1, 3)), width);
}

/** Undefined for a token that .NET refuses. */
function write(token: string, timestamp: Timestamp, date: Date): string | undefined {
  const width = token.length;
  const digits = (value: number): string => pad(value, Math.min(width, 2));
  const named = (name = ""): string => (width === 3 ? name.slice(0, 3) : name);
  const fraction = (): string | undefined =>
    width > 7 ? undefined : pad(date.getUTCMilliseconds() * 10_000 + timestamp.ticks, 7).slice(0, width);
  switch (token[0]) {
    case "y":
      return pad(width > 2 ? date.getUTCFullYear() : date.getUTCFullYear() % 100, width);
    case "M":
      return width > 2 ? named(MONTH_NAMES[date.getUTCMonth()]) : digits(date.getUTCMonth() + 1);
    case "d":
      return width > 2 ? named(WEEKDAYS[date.getUTCDay()]) : digits(date.getUTCDate());
    case "H":
      return digits(date.getUTCHours());
    case "h":
      return digits(date.getUTCHours() % 12 || 12);
    case "m":
      return digits(date.getUTCMinutes());
    case "s":
      return digits(date.getUTCSeconds());
    case "f":
      return fraction();
    case "F":
      return fraction()?.replace(/0+$/, "");
    case ".":
      // The point goes too when the fraction after it is empty.
      return width === 1 ? "." : write(token.slice(1), timestamp, date)?.replace(/^\d/, ".$&");
    case "t":
      return (date.getUTCHours() < 12 ? "AM" : "PM").slice(0, width);
    case "g":
      return "A.D.";
    case "z":
      return zoneText(timestamp.offset ?? 0, width);
    case "K":
      if (timestamp.offset === undefined) return "";
      return timestamp.offset === 0 ? "Z" : offsetText(timestamp.offset);
    case "'":
    case '"':
      return width > 1 ? token.slice(1, -1).replace(/\\(.)/gs, "$1") : undefined;
    case "\\":
      return token[1];
    case "%":
      return width > 1 ? write(token.slice(1), timestamp, date) : undefined;
    default:
      return token;
  }
}

/** `format` is one of .NET's standard letters or a custom pattern. */
export function formatTimestamp(timestamp: Timestamp, format = "o"): string {
  const refuse = (): never => fail("expression-date-format", { format: format.slice(0, 100) });
  const pattern = format.length > 1 ? format : STANDARD.find(([letters]) => letters.includes(format || "G"))?.[1];
  if (pattern === undefined || pattern.length > MAX_PATTERN_LENGTH) return refuse();
  const date = new Date(timestamp.wall - (UNIVERSAL.test(format) ? (timestamp.offset ?? 0) : 0));
  return joinWithin(pattern.match(TOKEN) ?? [], (token) => write(token, timestamp, date) ?? refuse());
}
