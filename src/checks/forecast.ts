import { DAY } from "../model/clock.js";
import type { Moment } from "./moment.js";

/** What a series usually brings, on a log scale: a level, a weekly shape, and how far off they tend to be. */
export interface Pattern {
  windows: number;
  level: number;
  /** The product of the lasting shifts accepted so far. */
  scale: number;
  /** By season, in thousandths, so that they are short when stored. */
  shape: number[];
  visits: number[];
  /** The latest departure from level and shape, and how well one departure has foretold the next. */
  carry: number;
  carryProduct: number;
  carrySquare: number;
  /** Mean squared error below and above the forecast, in units of `noiseOf`. */
  below: number;
  above: number;
  /** The same by hour of day, as hundredths of the overall figure. */
  unrest: number[];
}

export interface Forecast {
  /** From level and shape alone. */
  readonly usual: number;
  /** Corrected by the latest windows. */
  readonly expected: number;
  /** Standard errors of the log ratio. */
  readonly below: number;
  readonly above: number;
}

/** Added to both sides of a ratio, so that 1 row against 3 is no news. */
const PADDING = 3;
/** The relative noise that stays however large the count. */
const STEADY_NOISE = 0.15;
const LEVEL_DAYS = 14;
const SPREAD_WINDOWS = 60;
const SPREAD_DAYS = 14;
const UNREST_RATE = 0.05;
/** An error teaches the pattern no more than one of this many standard errors would. */
const CLIP = 2;
const SPREAD_CLIP = 4;
const CARRY_CLIP = 4;
const LEAST_VARIANCE = 0.01;

export function logRatio(count: number, expected: number): number {
  return Math.log((Math.max(0, count) + PADDING) / (expected + PADDING));
}

export function shifted(count: number, byLogRatio: number): number {
  return Math.max(0, (count + PADDING) * Math.exp(byLogRatio) - PADDING);
}

function noiseOf(expected: number): number {
  return Math.sqrt(1 / (expected + PADDING) + STEADY_NOISE ** 2);
}

export function newPattern(count: number): Pattern {
  const spread = { below: 1, above: 1, unrest: [] };
  const carried = { carry: 0, carryProduct: 0, carrySquare: 0 };
  return { windows: 0, level: logRatio(count, 0), scale: 1, shape: [], visits: [], ...carried, ...spread };
}

export function forecast(pattern: Pattern, { seasons, hour }: Moment): Forecast {
  const shape = seasons.reduce((sum, { index }) => sum + (pattern.shape[index] ?? 0), 0) / 1000;
  const usual = pattern.scale * shifted(0, pattern.level + shape);
  const persistence = Math.min(1, Math.max(0, pattern.carryProduct / (pattern.carrySquare || 1)));
  const expected = shifted(usual, persistence * pattern.carry);
  const unrest = hour === null ? 1 : (pattern.unrest[hour] ?? 100) / 100;
  const spread = (variance: number): number =>
    noiseOf(expected) * Math.sqrt(Math.max(LEAST_VARIANCE, variance * unrest));
  return { usual, expected, below: spread(pattern.below), above: spread(pattern.above) };
}

function clipped(error: number, { below, above }: Forecast, limit: number): number {
  return Math.min(limit * above, Math.max(-limit * below, error));
}

/** Fills the holes before `index`, which JSON would turn into nulls. */
export function put(list: number[], index: number, value: number, filler = 0): void {
  while (list.length < index) list.push(filler);
  list[index] = Math.round(value) || 0;
}

export function reshape(pattern: Pattern, index: number, byLogRatio: number): void {
  put(pattern.shape, index, (pattern.shape[index] ?? 0) + 1000 * byLogRatio);
  put(pattern.visits, index, Math.min(99, (pattern.visits[index] ?? 0) + 1));
}

export function learn(pattern: Pattern, moment: Moment, made: Forecast, count: number): void {
  const error = logRatio(count, made.expected);
  const carried = logRatio(made.expected, made.usual);
  const unseen = moment.seasons.findIndex(({ index }) => !pattern.visits[index]);
  pattern.windows++;
  const firstSight = moment.seasons[unseen];
  if (firstSight && unseen < Math.max(1, moment.seasons.length - 1)) {
    for (const season of moment.seasons.slice(unseen)) {
      reshape(pattern, season.index, season === firstSight ? logRatio(count, made.usual) : 0);
    }
    if (pattern.windows > 1) learnSpread(pattern, moment, made, error);
    return;
  }
  const departure = carried + clipped(error, made, CLIP);
  const levelRate = Math.max(1 / pattern.windows, Math.min(0.3, moment.pace / (LEVEL_DAYS * DAY)));
  pattern.level += levelRate * departure;
  let left = (1 - levelRate) * clipped(error, made, CLIP);
  for (const { index, rate } of moment.seasons) {
    const step = left * Math.max(rate, 1 / ((pattern.visits[index] ?? 0) + 2));
    reshape(pattern, index, step);
    left -= step;
  }
  const rate = memoryRate(pattern, moment);
  pattern.carryProduct += rate * (pattern.carry * departure - pattern.carryProduct);
  pattern.carrySquare += rate * (pattern.carry ** 2 - pattern.carrySquare);
  pattern.carry = carried + clipped(error, made, CARRY_CLIP);
  learnSpread(pattern, moment, made, error);
}

function memoryRate({ windows }: Pattern, { pace }: Moment): number {
  return Math.max(3 / (windows + 3), Math.min(1 / SPREAD_WINDOWS, pace / (SPREAD_DAYS * DAY)));
}

function learnSpread(pattern: Pattern, moment: Moment, made: Forecast, error: number): void {
  const side = error < 0 ? "below" : "above";
  const surprise = (clipped(error, made, SPREAD_CLIP) / made[side]) ** 2;
  const rate = memoryRate(pattern, moment);
  pattern[side] = Math.max(LEAST_VARIANCE, pattern[side] * (1 + rate * (surprise - 1)));
  if (moment.hour === null) return;
  const unrest = (pattern.unrest[moment.hour] ?? 100) * (1 + UNREST_RATE * (surprise - 1));
  put(pattern.unrest, moment.hour, Math.min(1000, Math.max(30, unrest)), 100);
}
