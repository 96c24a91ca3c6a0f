import { DAY } from "../model/clock.js";
import { type Forecast, logRatio, type Side, shifted } from "./forecast.js";
import type { Moment } from "./moment.js";
import type { Sensitivity } from "./verdict.js";

/** What a series has done before, beyond what a standard error can say. */
export interface Temperament {
  /** Its largest count, fading over months. */
  peak: number;
  /** The share of windows that were empty although rows were expected, and how many such windows it rests on. */
  absence: number;
  chances: number;
  /** For how long every window has had rows. */
  streak: number;
  /** Rises each time the series leaves its range on that side, and sinks slowly while it does not. */
  caution: Record<Side, number>;
}

/** Counts from `low` to `high` pass. */
export interface Range {
  readonly low: number;
  readonly high: number | null;
}

export const STRICTNESS = { off: 1, low: 1.4, normal: 1, high: 0.6 } satisfies Record<Sensitivity, number>;

/** Less than this share of the expected rows is an outage rather than a quiet day. */
const OUTAGE_SHARE = 0.13;
const OUTAGE_ERRORS = 3;

/** The steadiest series must still fall or rise by these factors. */
const LEAST_DROP = 1.5;
const LEAST_RISE = 1.4;
/** The range widens by this many times the variance, up to `MOST_ERRORS` standard errors. */
const VARIANCE_WEIGHT = 5;
const MOST_ERRORS = 6;

/** With fewer rows expected, only a change of `FEW_ROWS_ERRORS` standard errors, or vanishing, is news. */
const FEW_ROWS = 18;

const FEW_ROWS_ERRORS = 8;
const RELIABLE_DAYS = 21;
const RELIABLE_ROWS = 7;
const OFTEN_ABSENT = 0.12;

const CAUTION_STEP = 0.045;
const LEAST_CAUTION = 0.8;
/** Caution holds still when this share of windows leaves the range. */
const TOLERATED_SHARE = 0.004;
const BURST_WEIGHT = 10;

export function isOutage(count: number, { expected }: Forecast): boolean {
  return count < OUTAGE_SHARE * expected;
}

/** Rows where next to none are usual. They raise nothing, but may show that the season was learned wrong. */
export function isAwakening(count: number, { usual }: Forecast): boolean {
  return count >= FEW_ROWS && usual < OUTAGE_SHARE * count;
}

export function newTemperament(): Temperament {
  return { peak: 0, absence: 0, chances: 0, streak: 0, caution: { below: 1, above: 1 } };
}

/** From 24 December to 2 January, when few series keep to their habits. */
function isYearEnd(day: number): boolean {
  const twoDaysBefore = new Date((day - 2) * DAY);
  return twoDaysBefore.getUTCMonth() === 11 && twoDaysBefore.getUTCDate() >= 22;
}

/** While a series is still learning, only an outage falls outside. */
export function rangeOf(
  { peak, absence, chances, streak, caution }: Temperament,
  made: Forecast,
  { day }: Moment,
  sensitivity: Sensitivity,
  isSettled: boolean,
): Range {
  const { expected, usual } = made;
  const strictness = STRICTNESS[sensitivity];
  const isFew = expected < FEW_ROWS;
  const reach = (side: Side, least: number, wariness: number): number => {
    const noise = Math.min(VARIANCE_WEIGHT * (made[side] * caution[side] * wariness) ** 2, MOST_ERRORS * made[side]);
    return strictness * Math.max(Math.log(least) + noise, isFew ? FEW_ROWS_ERRORS * made[side] : 0);
  };
  const outageErrors = strictness * (isFew ? FEW_ROWS_ERRORS : OUTAGE_ERRORS);
  const low = Math.max(
    Math.min(OUTAGE_SHARE * expected, shifted(expected, -outageErrors * made.below)),
    isSettled ? shifted(Math.min(expected, usual), -reach("below", LEAST_DROP, isYearEnd(day) ? 3 : 1)) : 0,
    streak >= RELIABLE_DAYS * DAY && expected >= RELIABLE_ROWS && usual < 2 * FEW_ROWS ? 1 : 0,
  );
  const high = Math.max(
    Math.min(shifted(Math.max(expected, usual), reach("above", LEAST_RISE, 1)), 5 * Math.max(peak, expected)),
    isFew ? Math.max(FEW_ROWS, 1.5 * peak) : 0,
  );
  // What is nearly always empty has no size to exceed.
  const isDormant = streak === 0 && chances < 3;
  return { low: absence > OFTEN_ABSENT ? 0 : Math.ceil(low), high: isDormant || !isSettled ? null : Math.floor(high) };
}

/** For windows that do not merely continue earlier trouble. */
export function learnTemperament(
  known: Temperament,
  { pace }: Moment,
  made: Forecast,
  count: number,
  outside: boolean,
): void {
  known.peak = Math.max(count, known.peak * 0.5 ** (pace / (90 * DAY)));
  if (count > 0) known.streak += pace;
  else if (!outside) known.streak = 0;
  if (made.usual >= Math.max(3, known.peak / 50)) {
    known.chances++;
    known.absence += (Number(count === 0) - known.absence) / Math.min(60, known.chances + 10);
  }
  if (made.expected < FEW_ROWS) return;
  const error = logRatio(count, made.expected);
  // A burst far beyond a double load says more about the series than a near miss does.
  const weight = 1 + BURST_WEIGHT * Math.min(2, Math.max(0, error - Math.log(2.5)));
  for (const side of ["below", "above"] as const) {
    const strayed = outside && !isOutage(count, made) && side === (error < 0 ? "below" : "above");
    const step = CAUTION_STEP * ((strayed ? weight : 0) - TOLERATED_SHARE);
    known.caution[side] = Math.max(LEAST_CAUTION, known.caution[side] + step);
  }
}
