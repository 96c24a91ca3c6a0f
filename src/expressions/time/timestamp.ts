import type { Instant } from "../../model/clock.js";
import { hourOfDay, monthNumber, wallTime } from "../../windows/calendar.js";
import { offsetAt, parseOffset, type WallTime } from "../../windows/zone.js";

/** .NET's DateTime: a time to the 100 ns tick, which may or may not say what zone it is in. */
export interface Timestamp {
  readonly wall: WallTime;
  /** Below the millisecond: 0 to 9,999. */
  readonly ticks: number;
  readonly offset?: number;
}

const FIRST = wallTime([1]) as WallTime;
const END = wallTime([10_000]) as WallTime;
const MAX_LENGTH = 100;

const DAYS = [
  String.raw`(?<year>\d{4})[-/.](?<month>\d\d?)(?:[-/.](?<day>\d\d?))?`,
  String.raw`(?<month>\d\d?)[-/](?<day>\d\d?)[-/](?<year>\d{4})`,
  String.raw`(?:[a-z]+, )?(?<day>\d\d?)[- ](?<monthName>[a-z]+)[- ](?<year>\d{4})`,
  String.raw`(?:[a-z]+, )?(?<monthName>[a-z]+) (?<day>\d\d?),? (?<year>\d{4})`,
];
const TIME = String.raw`(?<hour>\d\d?):(?<minute>\d\d?)(?::(?<second>\d\d?)(?:\.(?<fraction>\d+))?)?(?: ?(?<half>[ap]m))?`;
const ZONE = String.raw` ?(?<zone>z|gmt|utc|[+-]\d\d?(?::?\d\d)?)`;
const PATTERNS = DAYS.map((day) => new RegExp(`^${day}(?:(?:t| +)${TIME}(?:${ZONE})?|(?<utc>z))?$`, "i"));

/** Reads what Data Factory reads, so `06/05/2024` is 5 June. A time with an offset becomes UTC. */
export function parseTimestamp(written: string): Timestamp | undefined {
  const text = written.trim();
  const fields = text.length > MAX_LENGTH ? undefined : PATTERNS.find((p) => p.test(text))?.exec(text)?.groups;
  if (!fields) return undefined;
  const { year, month, monthName, day = 1, hour = 0, minute = 0, second = 0, fraction = "", half } = fields;
  const date = [year, monthName ? monthNumber(monthName) : month, day];
  const whole = wallTime([...date, hourOfDay(Number(hour), half), minute, second].map(Number));
  const zone = fields.zone ?? fields.utc;
  const offset = zone ? parseOffset(zone) : 0;
  if (whole === undefined || offset === undefined) return undefined;
  const digits = fraction.padEnd(7, "0");
  const wall = whole + Number(digits.slice(0, 3)) - offset;
  return { wall, ticks: Number(digits.slice(3, 7)), offset: zone ? 0 : undefined };
}

export function timestampAt(at: Instant, timezone: string): Timestamp {
  const offset = offsetAt(at, timezone);
  return { wall: at + offset, ticks: 0, offset };
}

/** Within the years 1 to 9999. */
export function isRepresentable({ wall }: Timestamp): boolean {
  return wall >= FIRST && wall < END;
}

export function ticksOf({ wall, ticks }: Timestamp): bigint {
  return BigInt(wall - FIRST) * 10_000n + BigInt(ticks);
}
