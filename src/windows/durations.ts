import { DAY } from "../model/clock.js";
import { fail } from "../model/problem.js";
import type { Interval } from "../model/schedule.js";
import { lengthOf } from "./calendar.js";

export interface Amount {
  readonly count: number;
  readonly unit: Interval["unit"] | "second";
}

const LONGEST = 36_525 * DAY;

const SPELLINGS: readonly (readonly [Amount["unit"], RegExp])[] = [
  ["second", /^(s|secs?|seconds?|秒間?)$/],
  ["minute", /^(m|mins?|minutes?|分間?)$/],
  ["hour", /^(h|hrs?|hours?|時間)$/],
  ["day", /^(d|days?|日間?)$/],
  ["week", /^(w|wks?|weeks?|週間?)$/],
  ["month", /^(mo|months?|[かヶケカヵ]月間?)$/],
];

/** Folds full-width characters, letter case, spacing and the dashes that editors and input methods put in. */
export function normalise(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[‐-―−]|(?<=\d)ー/g, "-")
    .replace(/\s+/g, " ")
    .trim();
}

/** One count and one unit, from 1 up to 100 years. */
export function parseAmount(text: string): Amount | undefined {
  const [, digits, word = ""] = /^(\d+) ?(\D+)$/.exec(normalise(text)) ?? [];
  const unit = SPELLINGS.find(([, spelling]) => spelling.test(word))?.[0];
  const count = Number(digits);
  return unit && count >= 1 && count * lengthOf(unit) <= LONGEST ? { count, unit } : undefined;
}

export function parseInterval(text: string): Interval {
  const amount = parseAmount(text);
  // Many tools read a capital M as months; taking it for minutes would open 43,200 times as many windows.
  if (!amount || amount.unit === "second" || /\d\s*M\s*$/.test(text)) return fail("interval-invalid", { text });
  return { count: amount.count, unit: amount.unit };
}

/** Milliseconds, from `2h`, `1h30m` or `2時間`. A month is 30 days. */
export function parseDuration(text: string): number | undefined {
  let total = 0;
  for (const piece of normalise(text).split(/(?<=\D)(?=\d)/)) {
    const amount = parseAmount(piece);
    if (!amount) return undefined;
    total += amount.count * (amount.unit === "month" ? 30 * DAY : lengthOf(amount.unit));
  }
  return total;
}
