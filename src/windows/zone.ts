import { Info } from "luxon";
import { DAY, type Instant, MINUTE } from "../model/clock.js";

/** What a zone's clocks show, held as the instant at which a UTC clock shows the same. */
export type WallTime = number;

interface DayOffsets {
  readonly before: number;
  readonly changesAt: Instant;
  readonly after: number;
}

const MAX_CACHED_DAYS = 20_000;
// Asking Intl costs microseconds, and a backfill asks tens of thousands of times about the same few days.
const zones = new Map<string, Map<number, DayOffsets>>();

/** The first instant in `(low, high]` that passes a test which `high` passes and `low` does not. */
function firstPassing(low: Instant, high: Instant, passes: (at: Instant) => boolean): Instant {
  while (high - low > 1) {
    const middle = Math.floor((low + high) / 2);
    if (passes(middle)) high = middle;
    else low = middle;
  }
  return high;
}

function measureDay(timezone: string, start: Instant): DayOffsets {
  const zone = Info.normalizeZone(timezone);
  const offset = (at: Instant): number => Math.round(zone.offset(at) * MINUTE);
  const end = start + DAY;
  const [before, after] = [offset(start), offset(end)];
  return { before, after, changesAt: before === after ? end : firstPassing(start, end, (at) => offset(at) === after) };
}

/** How far the zone is ahead of UTC, in milliseconds. */
export function offsetAt(at: Instant, timezone: string): number {
  if (timezone === "UTC") return 0;
  let days = zones.get(timezone);
  if (!days || days.size > MAX_CACHED_DAYS) {
    days = new Map();
    zones.set(timezone, days);
  }
  const day = Math.floor(at / DAY);
  const offsets = days.get(day) ?? measureDay(timezone, day * DAY);
  days.set(day, offsets);
  return at < offsets.changesAt ? offsets.before : offsets.after;
}

export function toWall(at: Instant, timezone: string): WallTime {
  return at + offsetAt(at, timezone);
}

/** Oldest first: none for a time that daylight saving skips, two for one it repeats. */
export function instantsShowing(wall: WallTime, timezone: string): Instant[] {
  const offsets = new Set([offsetAt(wall - DAY, timezone), offsetAt(wall + DAY, timezone)]);
  return [...offsets].map((offset) => wall - offset).filter((at) => toWall(at, timezone) === wall);
}

/** When the clocks first reach `wall`: the earlier of a repeated time, and the moment they jump over a skipped one. */
export function fromWall(wall: WallTime, timezone: string): Instant {
  return (
    instantsShowing(wall, timezone)[0] ?? firstPassing(wall - DAY, wall + DAY, (at) => toWall(at, timezone) >= wall)
  );
}

/** `+09:00` */
export function offsetText(offset: number): string {
  return `${offset < 0 ? "-" : "+"}${new Date(Math.abs(offset)).toISOString().slice(11, 16)}`;
}

/** Reads `Z`, `UTC`, `+09`, `+0900` or `+09:00`; undefined for an offset that no clock has. */
export function parseOffset(text: string): number | undefined {
  const [, sign, hours = "0", minutes = "0"] = /^([+-])(\d\d?):?(\d\d)?$/.exec(text) ?? [];
  if (Number(hours) > 14 || Number(minutes) > 59) return undefined;
  const size = (Number(hours) * 60 + Number(minutes)) * MINUTE;
  return sign === "-" ? 0 - size : size;
}
