import { DAY } from "../model/clock.js";

/** A day on which a series left its range, and by what log ratio at most. */
export type Precedent = [day: number, departure: number];

const MOST_PRECEDENTS = 40;
const KEPT_DAYS = 372;

export function remember(precedents: Precedent[], day: number, departure: number): Precedent[] {
  const isSame = ([then, past]: Precedent): boolean => then === day && past * departure > 0;
  const furthest = Math.max(Math.abs(departure), Math.abs(precedents.find(isSame)?.[1] ?? 0));
  const kept = precedents.filter((precedent) => !isSame(precedent) && day - precedent[0] < KEPT_DAYS);
  kept.push([day, (Math.sign(departure) * Math.round(100 * furthest)) / 100]);
  return kept.slice(-MOST_PRECEDENTS);
}

/** The departures on days like this one: a month's same edge last month, and the same date or weekday last year. */
export function precedentsFor(
  precedents: readonly Precedent[],
  day: number,
): { kind: "month-end" | "last-year"; departure: number }[] {
  const date = new Date(day * DAY);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  const sameDate = Date.UTC(year - 1, month, date.getUTCDate()) / DAY;
  const lastMonth = edgesOf(year, month - 1);
  const sameEdges = edgesOf(year, month).flatMap((edge, i) => (edge === day ? [lastMonth[i]] : []));
  return precedents.flatMap(([then, departure]): ReturnType<typeof precedentsFor> => {
    if (sameEdges.includes(then)) return [{ kind: "month-end", departure }];
    const sameWeekday = (day - then) % 7 === 0 && Math.abs(then - sameDate) < 7;
    return then === sameDate || sameWeekday ? [{ kind: "last-year", departure }] : [];
  });
}

/** The first and last day of a month, and its first and last working day. */
function edgesOf(year: number, month: number): number[] {
  const first = Date.UTC(year, month, 1) / DAY;
  const last = Date.UTC(year, month + 1, 0) / DAY;
  const isWeekend = (day: number): boolean => new Date(day * DAY).getUTCDay() % 6 === 0;
  const working = (day: number, step: number): number => (isWeekend(day) ? working(day + step, step) : day);
  return [first, last, working(first, 1), working(last, -1)];
}
