import { DAY, type Instant } from "../model/clock.js";
import { type Forecast, learn, logRatio, newPattern, type Pattern, put, reshape } from "./forecast.js";
import type { Moment } from "./moment.js";
import { type Precedent, remember } from "./precedents.js";
import { isAlarm, type Severity, type Verdict } from "./verdict.js";

/** Consecutive windows on one side of the range. They stay out of the pattern unless they last. */
export interface Episode {
  readonly since: Instant;
  windows: number;
  rows: number;
  usualRows: number;
  raised: Severity;
  marked: boolean;
}

/** All that is kept about a step's total, or about one counted value. */
export interface Series {
  pattern: Pattern;
  lastRowsAt: Instant;
  precedents: Precedent[];
  /** By slot: how many weeks in a row it was above (+) or below (-) its range. */
  strikes: number[];
  episode?: Episode;
  /** The scale before the latest accepted shift. Going back to it is a recovery. */
  former?: { readonly scale: number; readonly until: Instant };
  /** What a person marked as expected. It passes once more in the same slot, and then becomes that slot's shape. */
  taught?: { readonly slot: number; readonly departure: number; readonly at: Instant };
}

/** A verdict, with what learning from it needs. */
export interface Assessment {
  readonly verdict: Verdict;
  readonly made: Forecast;
  readonly outside: boolean;
}

/** Less than this share of the usual rows is an outage rather than a quiet day. */
export const OUTAGE_SHARE = 0.2;
const SHIFT_WINDOWS = 3;
const SHIFT_DAYS = 2;
const OUTAGE_DAYS = 7;
const RECOVERY_DAYS = 35;
const STRIKES = 3;

export function newSeries(count: number, at: Instant): Series {
  return { pattern: newPattern(count), lastRowsAt: at, precedents: [], strikes: [] };
}

export function absorb(series: Series, moment: Moment, assessment: Assessment): void {
  const { verdict, made, outside } = assessment;
  const { pattern } = series;
  const count = Math.max(0, verdict.actual);
  const departure = logRatio(count, made.usual);
  if (count > 0) series.lastRowsAt = moment.at;
  if (series.former && verdict.excuse?.kind === "recovered") {
    pattern.scale = series.former.scale;
    pattern.carry = 0;
    series.former = series.episode = undefined;
    return;
  }
  if (outside) series.precedents = remember(series.precedents, moment.day, departure);
  if (isWeeklyHabit(series, moment, assessment)) {
    reshape(pattern, moment.slot, departure);
    series.episode = undefined;
    return;
  }
  if (verdict.excuse?.kind === "marked") series.taught = { slot: moment.slot, departure, at: moment.at };
  const isTrouble = isAlarm(verdict) || verdict.excuse?.kind === "marked";
  if (isTrouble) extendEpisode(series, moment, assessment);
  else if (made.usual >= 5) series.episode = undefined;
  const isOutage = isTrouble && count < OUTAGE_SHARE * made.usual;
  if (!isOutage && !verdict.excuse) learn(pattern, moment, made, count);
  if (isTrouble) acceptIfLasting(series, moment, verdict.value === null);
}

/** Whether this slot keeps leaving its range while the windows around it do not. */
function isWeeklyHabit(series: Series, { slot, seasons, at }: Moment, { verdict, made, outside }: Assessment): boolean {
  const direction = Math.sign(verdict.actual - made.usual);
  const before = series.strikes[slot] ?? 0;
  const counts = outside && seasons.length > 0 && at - (series.episode?.since ?? at) < 3 * DAY;
  const strikes = counts ? (before * direction > 0 ? before : 0) + direction : 0;
  const visits = series.pattern.visits[slot] ?? 0;
  const isTaughtAgain = verdict.excuse?.kind === "marked" && series.taught?.slot === slot;
  const isHabit = counts && visits > 0 && (isTaughtAgain || Math.abs(strikes) >= Math.min(STRIKES, visits + 1));
  if (strikes !== before) put(series.strikes, slot, isHabit ? 0 : strikes);
  return isHabit;
}

export function continues(episode: Episode | undefined, count: number, usual: number): episode is Episode {
  return episode !== undefined && (episode.rows - episode.usualRows) * (count - usual) > 0;
}

function extendEpisode(series: Series, { at }: Moment, { verdict, made }: Assessment): void {
  const episode = continues(series.episode, verdict.actual, made.usual)
    ? series.episode
    : { since: at, windows: 0, rows: 0, usualRows: 0, raised: verdict.severity, marked: false };
  episode.windows++;
  episode.rows += Math.max(0, verdict.actual);
  episode.usualRows += made.usual;
  if (!verdict.continuing) episode.raised = verdict.severity;
  episode.marked = verdict.excuse?.kind === "marked";
  series.episode = episode;
}

function acceptIfLasting(series: Series, { at }: Moment, isTotal: boolean): void {
  const { episode, pattern } = series;
  if (!episode || episode.windows < SHIFT_WINDOWS) return;
  const ratio = episode.rows / Math.max(1, episode.usualRows);
  if (at - episode.since < (ratio < OUTAGE_SHARE ? OUTAGE_DAYS : SHIFT_DAYS) * DAY) return;
  // A step that brings nothing at all is never the new normal, unless a person says so.
  if (ratio === 0 && isTotal && !episode.marked) return;
  series.former = { scale: pattern.scale, until: at + RECOVERY_DAYS * DAY };
  pattern.scale *= Math.max(ratio, 1e-9);
  pattern.carry = 0;
  series.episode = undefined;
}
