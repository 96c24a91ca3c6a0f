import { DAY, HOUR, MINUTE, SECOND } from "../model/clock.js";
import type { WallTime } from "./zone.js";

const LENGTHS = { millisecond: 1, second: SECOND, minute: MINUTE, hour: HOUR, day: DAY, week: 7 * DAY } as const;

export type Unit = keyof typeof LENGTHS | "month";

export const MONTH_NAMES =
  "January February March April May June July August September October November December".split(" ");

/** 1 to 12 for an English month name or its first three or more letters; otherwise 0. */
export function monthNumber(name: string): number {
  const lower = name.toLowerCase();
  return lower.length < 3 ? 0 : MONTH_NAMES.findIndex((month) => month.toLowerCase().startsWith(lower)) + 1;
}

/** A month's length is its average. */
export function lengthOf(unit: Unit): number {
  return unit === "month" ? (365.25 * DAY) / 12 : LENGTHS[unit];
}

/** A day past the end of a shorter month becomes its last. */
export function plus(wall: WallTime, count: number, unit: Unit): WallTime {
  if (unit !== "month") return wall + count * LENGTHS[unit];
  const date = new Date(wall);
  const day = date.getUTCDate();
  date.setUTCMonth(date.getUTCMonth() + count + 1, 0);
  return date.setUTCDate(Math.min(day, date.getUTCDate()));
}

export function startOf(wall: WallTime, unit: Exclude<Unit, "week">): WallTime {
  if (unit === "month") return new Date(startOf(wall, "day")).setUTCDate(1);
  return Math.floor(wall / LENGTHS[unit]) * LENGTHS[unit];
}

/** From year, month, day, hour, minute and second; undefined when the calendar has no such time. */
export function wallTime(fields: readonly number[]): WallTime | undefined {
  const [year = 1, month = 1, day = 1, hour = 0, minute = 0, second = 0] = fields;
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  const exists = year >= 1 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  return exists && hour < 24 && minute < 60 && second < 60 ? date.setUTCHours(hour, minute, second) : undefined;
}

/** The hour of the day for one written with an optional AM or PM; 24, which no day has, for `13 PM` and the like. */
export function hourOfDay(hour: number, half: string | undefined): number {
  if (!half) return hour;
  return hour > 12 ? 24 : (hour % 12) + (/^p/i.test(half) ? 12 : 0);
}
