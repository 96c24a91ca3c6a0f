import { DAY, type Instant } from "../model/clock.js";
import { fail } from "../model/problem.js";
import type { Period } from "../model/window.js";
import { lengthOf, plus, startOf } from "./calendar.js";
import { MAX_DATE_LENGTH, parseDate, periodOf, type TypedDate } from "./dates.js";
import { type Amount, normalise, parseAmount } from "./durations.js";
import { fromWall, toWall } from "./zone.js";

export { parseDuration } from "./durations.js";

type Point = TypedDate | { readonly daysAgo: number };

/** Windows as someone typed them, before a pipeline's time zone and the clock give them bounds. Plain JSON. */
export type When = { readonly text: string } & (
  | { readonly kind: "last" }
  | { readonly kind: "recent"; readonly amount: Amount }
  | { readonly kind: "single"; readonly at: Point }
  | { readonly kind: "span"; readonly from: Point; readonly to: Point }
);

export type ResolvedWhen =
  | { readonly kind: "last" }
  /** A range of addresses. `precise` when one time of day was typed. */
  | { readonly kind: "range"; readonly start: Instant; readonly end: Instant; readonly precise: boolean };

const LAST = new Set(["last", "latest", "最新", "前回"]);
const DAYS_AGO = new Map(
  Object.entries({ today: 0, 今日: 0, 本日: 0, きょう: 0, yesterday: 1, 昨日: 1, きのう: 1, 一昨日: 2, おととい: 2 }),
);
const RANGE_MARK = /\.{2,3}|[~〜]|から| to | - /;
/** Digits with the punctuation of a date, which nobody means as a pipeline's name. */
const DATE_LIKE = /^\d+[-/.:年月][-\d/.:,+_ tz年月日時分秒]*$|^\d{7,}$|^\d{4}[-/.]\d\d?[-/.]\d\d?t\d/;

function parsePoint(text: string): Point | undefined {
  const daysAgo = DAYS_AGO.get(text);
  return daysAgo === undefined ? parseDate(text) : { daysAgo };
}

function parseSpan(text: string, sides: readonly string[]): When | undefined {
  const points = sides.map(parsePoint);
  const [from, to] = points;
  if (!from || !to || sides.length > 2) {
    const meantAsRange = points.some(Boolean) || sides.some((side) => DATE_LIKE.test(side));
    return meantAsRange ? fail("window-unreadable", { text }) : undefined;
  }
  // Ends of one sort are in the same order in every zone and on every day, so a reversal shows already.
  if (sortOf(from) === sortOf(to)) spanOf(text, from, to, "UTC", 0);
  return { kind: "span", text, from, to };
}

function sortOf(point: Point): "relative" | "local" | "absolute" {
  if ("daysAgo" in point) return "relative";
  return point.offset === undefined ? "local" : "absolute";
}

/** Undefined for text that is no attempt at a window, such as a pipeline's name; fails for a bad attempt. */
export function parseWhen(typed: string): When | undefined {
  if (typed.length > 2 * MAX_DATE_LENGTH) return undefined;
  const text = normalise(typed);
  if (LAST.has(text)) return { kind: "last", text };
  const amount = parseAmount(text.replace(/^(?:last |past |過去|直近)/, ""));
  if (amount) return { kind: "recent", text, amount };
  const sides = text.replace(/まで$/, "").split(RANGE_MARK);
  if (sides.length > 1) return parseSpan(text, sides.map(normalise));
  const at = parsePoint(text);
  if (at) return { kind: "single", text, at };
  return DATE_LIKE.test(text) ? fail("window-unreadable", { text }) : undefined;
}

function periodOfPoint(point: Point, timezone: string, now: Instant): Period {
  if (!("daysAgo" in point)) return periodOf(point, timezone);
  return periodOf({ wall: startOf(toWall(now, timezone), "day") - point.daysAgo * DAY, unit: "day" }, timezone);
}

function spanOf(text: string, from: Point, to: Point, timezone: string, now: Instant): Period {
  const { start } = periodOfPoint(from, timezone, now);
  const { end } = periodOfPoint(to, timezone, now);
  return start < end ? { start, end } : fail("range-reversed", { text });
}

/** Whole units before the current one, so that `7d` always holds seven finished daily windows. */
function recentStart({ count, unit }: Amount, timezone: string, now: Instant): Instant {
  const wall = toWall(now, timezone);
  if (unit === "day" || unit === "week" || unit === "month") {
    return fromWall(plus(startOf(wall, unit === "week" ? "day" : unit), -count, unit), timezone);
  }
  return now - (wall - startOf(wall, unit)) - count * lengthOf(unit);
}

export function resolveWhen(when: When, timezone: string, now: Instant): ResolvedWhen {
  switch (when.kind) {
    case "last":
      return { kind: "last" };
    case "recent":
      return { kind: "range", start: recentStart(when.amount, timezone, now), end: now + 1, precise: false };
    case "span":
      return { kind: "range", ...spanOf(when.text, when.from, when.to, timezone, now), precise: false };
    case "single": {
      const precise = "unit" in when.at && lengthOf(when.at.unit) < DAY;
      return { kind: "range", ...periodOfPoint(when.at, timezone, now), precise };
    }
  }
}
