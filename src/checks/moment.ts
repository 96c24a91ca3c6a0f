import { DateTime } from "luxon";
import { DAY, HOUR, type Instant, MINUTE } from "../model/clock.js";

/** One part of a series' weekly shape that a window falls in. */
export interface Season {
  readonly index: number;
  /** How far one window moves it, once it is well known. */
  readonly rate: number;
}

/** Where a window lies in the local calendar. */
export interface Moment {
  readonly at: Instant;
  /** The usual time from one window to the next. */
  readonly pace: number;
  /** Local days since 1970. */
  readonly day: number;
  /** 1 is Monday. Null for windows a week or more apart. */
  readonly weekday: number | null;
  /** Null for windows a day or more apart. */
  readonly hour: number | null;
  /** From the broadest to the narrowest. */
  readonly seasons: readonly Season[];
  /** The index of the narrowest season. */
  readonly slot: number;
}

const WEEKDAY_RATE = 0.1;
const HOUR_RATE = 0.1;
const SLOT_RATE = 0.1;

const WEEKDAYS = 1;
const MINUTES = WEEKDAYS + 7;
const HOURS = MINUTES + 12;
const HOURS_OF_WEEK = HOURS + 48;

export function momentOf(at: Instant, pace: number, timezone: string): Moment {
  const local = new Date(at + DateTime.fromMillis(at, { zone: timezone }).offset * MINUTE);
  const day = Math.floor(local.getTime() / DAY);
  const weekday = local.getUTCDay() || 7;
  if (pace > 5 * DAY) return { at, pace, day, weekday: null, hour: null, seasons: [], slot: 0 };
  if (pace > 0.75 * DAY) {
    const slot = WEEKDAYS + weekday - 1;
    return { at, pace, day, weekday, hour: null, seasons: [{ index: slot, rate: WEEKDAY_RATE }], slot };
  }
  const hour = local.getUTCHours();
  // Twelve five-minute windows together teach their hour as much as one hourly window would.
  const share = Math.min(1, pace / HOUR);
  const slot = HOURS_OF_WEEK + (weekday - 1) * 24 + hour;
  const seasons = [
    { index: HOURS + (weekday > 5 ? 24 : 0) + hour, rate: HOUR_RATE * share },
    { index: slot, rate: SLOT_RATE * share },
  ];
  if (share < 0.75) seasons.unshift({ index: MINUTES + Math.floor(local.getUTCMinutes() / 5), rate: HOUR_RATE / 4 });
  return { at, pace, day, weekday, hour, seasons, slot };
}
