import type { Period } from "../model/window.js";
import { forecast, logRatio, shifted } from "./forecast.js";
import { holidayDuring } from "./holidays.js";
import type { Moment } from "./moment.js";
import { precedentsFor } from "./precedents.js";
import { type Assessment, continues, OUTAGE_SHARE, type Series } from "./series.js";
import type { Excuse, Sensitivity, Verdict } from "./verdict.js";

export interface Circumstances {
  readonly moment: Moment;
  readonly period: Period;
  /** The window's length over the usual length. */
  readonly stretch: number;
  readonly sensitivity: Sensitivity;
  readonly minRows: number;
  readonly holidays: string | undefined;
}

const ERRORS = 4;
const LEAST_DROP = 1.5;
const LEAST_RISE = 1.5;
const OUTAGE_ERRORS = 3;
const STRICTNESS = { off: Number.POSITIVE_INFINITY, low: 1.4, normal: 1, high: 0.7 };
const FEWEST_WINDOWS = 3;
const SETTLED_WINDOWS = 7;
const SEVERE_ERRORS = 6;
const SEVERE_ROWS = 30;
const LIKENESS = 0.35;

export function assess(series: Series, value: string | null, actual: number, given: Circumstances): Assessment {
  const { pattern, episode } = series;
  const { moment } = given;
  const made = forecast(pattern, moment);
  const strictness = STRICTNESS[given.sensitivity];
  const visits = moment.seasons.length ? (pattern.visits[moment.slot] ?? 0) : pattern.windows;
  const isSettled = pattern.windows >= SETTLED_WINDOWS && visits > 0;
  const fall = strictness * Math.max(ERRORS * made.below, Math.log(LEAST_DROP));
  const rise = strictness * Math.max(ERRORS * made.above, Math.log(LEAST_RISE));
  const outage = Math.min(
    OUTAGE_SHARE * made.expected,
    shifted(made.expected, -strictness * OUTAGE_ERRORS * made.below),
  );
  const low = Math.ceil(isSettled ? Math.max(outage, shifted(Math.min(made.expected, made.usual), -fall)) : outage);
  const high = Math.floor(shifted(Math.max(made.expected, made.usual), rise));
  const quiet: Verdict = {
    value,
    flag: isSettled ? "ok" : "warming",
    severity: "info",
    actual,
    expected: pattern.windows ? Math.round(made.expected) : null,
    low: pattern.windows ? low : null,
    high: pattern.windows && Number.isFinite(high) ? high : null,
    continuing: false,
  };
  const outside = pattern.windows >= FEWEST_WINDOWS && (actual < low || (isSettled && actual > high));
  if (!outside || Math.max(actual, made.expected) < given.minRows) return { verdict: quiet, made, outside };

  const error = logRatio(actual, made.expected);
  const isOutage = actual < OUTAGE_SHARE * made.expected;
  const excuse = excuseFor(series, value, actual, made.usual, given);
  const isExcused = excuse && !(isOutage && (excuse.kind === "holiday" || excuse.kind === "last-year"));
  if (isExcused) return { verdict: { ...quiet, flag: "ok", excuse }, made, outside };

  const isSevere =
    !excuse &&
    Math.abs(error) >= strictness * SEVERE_ERRORS * (error < 0 ? made.below : made.above) &&
    Math.abs(actual - made.expected) >= SEVERE_ROWS;
  const verdict: Verdict = {
    ...quiet,
    flag: actual > high ? "spike" : actual === 0 && value !== null ? "vanished" : "drop",
    severity: isSevere ? "severe" : "mild",
    continuing:
      continues(episode, actual, made.usual) &&
      (episode.raised === "severe" || (!isSevere && episode.raised === "mild")),
    ...(excuse && { excuse }),
  };
  return { verdict, made, outside };
}

function excuseFor(
  series: Series,
  value: string | null,
  actual: number,
  usual: number,
  { moment, period, stretch, holidays }: Circumstances,
): Excuse | undefined {
  const { episode, former, taught, pattern } = series;
  const departure = logRatio(actual, usual);
  const isLike = (other: number): boolean => Math.abs(departure - other) < LIKENESS;
  const isWithin = (other: number): boolean =>
    departure * other > 0 && Math.abs(departure) < Math.abs(other) + LIKENESS;
  const scaled = (factor: number): number => logRatio(usual * factor, usual);
  if (former && moment.at < former.until && isLike(scaled(former.scale / pattern.scale))) return { kind: "recovered" };
  if (episode?.marked && isWithin(scaled(episode.rows / Math.max(1, episode.usualRows)))) return { kind: "marked" };
  if (taught?.slot === moment.slot && isLike(taught.departure)) return { kind: "marked" };
  if (Math.abs(Math.log(stretch)) > 0.2 && isWithin(scaled(stretch))) return { kind: "window-length" };
  const precedent = precedentsFor(series.precedents, moment.day).find((past) => isWithin(past.departure));
  if (precedent) return { kind: precedent.kind };
  if (departure > 0) return undefined;
  const name = (value && holidayDuring(value, period)) || (holidays && holidayDuring(holidays, period));
  return name ? { kind: "holiday", name } : undefined;
}
