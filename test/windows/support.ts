import fc from "fast-check";
import { expect } from "vitest";
import { explain } from "../../blocks/text/explain.js";
import { DAY, HOUR, MINUTE, toIso } from "../../src/model/clock.js";
import { ProblemError } from "../../src/model/problem.js";
import { parseInstant, parseInterval } from "../../src/windows/schedule.js";

export const at = Date.parse;
export const bounds = (period) => `${toIso(period.start)}/${toIso(period.end)}`;

export function tumbling(every, start, timezone = "UTC", more = {}) {
  const first = typeof start === "string" ? parseInstant(start, timezone) : start;
  return { kind: "tumbling", every: parseInterval(every), start: first, timezone, delay: 0, catchUp: 200, ...more };
}

export function cron(expression, timezone = "UTC", more = {}) {
  return { kind: "cron", cron: expression, timezone, delay: 0, catchUp: 200, ...more };
}

/** The problem that `action` fails with, which must have words in both languages; undefined when it does not fail. */
export function refusal(action) {
  try {
    action();
    return undefined;
  } catch (error) {
    if (!(error instanceof ProblemError)) throw error;
    expect(explain(error.problem, "en").cause).not.toBe(explain(error.problem, "ja").cause);
    return error.problem;
  }
}

/** Instants near clock changes: by an hour, by half an hour, at midnight, at 23:00, and none at all. */
export const nearClockChange = fc
  .tuple(
    fc.constantFrom(
      ["America/New_York", "2024-03-10"],
      ["America/New_York", "2024-11-03"],
      ["Australia/Lord_Howe", "2024-04-07"],
      ["Australia/Lord_Howe", "2024-10-06"],
      ["America/Santiago", "2024-04-07"],
      ["America/Santiago", "2024-09-08"],
      ["America/Havana", "2024-11-03"],
      ["America/Nuuk", "2024-03-31"],
      ["Asia/Kathmandu", "2024-02-29"],
      ["UTC", "2024-12-31"],
    ),
    fc.integer({ min: -8 * 24, max: 24 }),
  )
  .map(([[timezone, day], quarters]) => ({ timezone, start: at(day) + quarters * 15 * MINUTE }));

export const anyTumbling = fc
  .tuple(nearClockChange, fc.constantFrom("7m", "15m", "1h", "90m", "6h", "24h", "1d", "3d", "30d", "1w", "1mo", "3mo"))
  .map(([{ timezone, start }, every]) => tumbling(every, start, timezone));

export const anyCron = fc
  .tuple(
    nearClockChange,
    fc.constantFrom("0", "30", "0,30", "*/20", "10,20 5"),
    fc.constantFrom("*", "0", "2", "1-3", "0,23", "*/6", "9,17"),
    fc.constantFrom("* * *", "* * *", "* * sun", "* * 1-5", "1,31 * *"),
  )
  .map(([{ timezone, start }, ...fields]) => cron(fields.join(" "), timezone, { start }));

export const anyAge = fc.integer({ min: 0, max: (5 * DAY) / HOUR }).map((hours) => hours * HOUR);
