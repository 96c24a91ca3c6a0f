import fc from "fast-check";
import { createTask } from "node-cron";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE, toIso } from "../../src/model/clock.js";
import {
  dueWindows,
  isValidCron,
  lastDueWindows,
  nextDueAt,
  parseInterval,
  previousFiring,
  sampleWindows,
  windowsAddressedIn,
} from "../../src/windows/schedule.js";
import { anyAge, anyCron, anyTumbling, at, bounds, cron, refusal, tumbling } from "./support.js";

const NEW_YORK = "America/New_York";
const addresses = (windows) => windows.map((window) => toIso(window.address));
const hoursOf = (windows) => windows.map((window) => (window.end - window.start) / HOUR);
const firings = (expression, timezone, start, count) =>
  addresses(sampleWindows(cron(expression, timezone, { start: at(start) }), count));

describe("tumbling windows", () => {
  test("a window is due once its end and the delay have passed", () => {
    const daily = tumbling("1d", "2024-06-01", "UTC", { delay: 5 * MINUTE });
    expect(dueWindows(daily, undefined, at("2024-06-02T00:04:59Z"))).toEqual({ windows: [] });
    expect(nextDueAt(daily, at("2024-06-02T00:04:59Z"))).toBe(at("2024-06-02T00:05Z"));
    expect(dueWindows(daily, undefined, at("2024-06-02T00:05Z")).windows).toEqual([
      { start: at("2024-06-01"), end: at("2024-06-02"), address: at("2024-06-01") },
    ]);
  });

  test("no window ends after the schedule does", () => {
    const daily = tumbling("1d", "2024-06-01", "UTC", { end: at("2024-06-03T12:00Z") });
    expect(dueWindows(daily, undefined, at("2025-01-01")).windows).toHaveLength(2);
    expect(sampleWindows(daily, 10)).toHaveLength(2);
    expect(nextDueAt(daily, at("2024-06-03"))).toBeUndefined();
  });

  test("days follow the calendar across daylight saving, and hours are elapsed time", () => {
    expect(hoursOf(sampleWindows(tumbling("1d", "2024-03-09", NEW_YORK), 3))).toEqual([24, 23, 24]);
    expect(hoursOf(sampleWindows(tumbling("1d", "2024-11-02", NEW_YORK), 3))).toEqual([24, 25, 24]);
    expect(hoursOf(sampleWindows(tumbling("24h", "2024-03-09", NEW_YORK), 3))).toEqual([24, 24, 24]);
  });

  test("a start on a day without a midnight keeps later days at midnight", () => {
    expect(hoursOf(sampleWindows(tumbling("1d", "2024-09-08", "America/Santiago"), 2))).toEqual([23, 24]);
  });

  test("a day that a zone left out makes no empty window", () => {
    expect(hoursOf(sampleWindows(tumbling("1d", "2011-12-28", "Pacific/Apia"), 4))).toEqual([24, 24, 24, 24]);
  });

  test("a monthly schedule comes back to the 31st", () => {
    const days = addresses(sampleWindows(tumbling("1mo", "2024-01-31"), 5)).map((iso) => iso.slice(5, 10));
    expect(days).toEqual(["01-31", "02-29", "03-31", "04-30", "05-31"]);
  });

  test("catching up takes the newest windows and counts the millions it left", () => {
    const minutely = tumbling("1m", "2000-01-01", "UTC", { catchUp: 2 });
    const { windows, skipped } = dueWindows(minutely, undefined, at("2024-01-01"));
    expect(addresses(windows)).toEqual(["2023-12-31T23:58:00Z", "2023-12-31T23:59:00Z"]);
    expect(skipped.count).toBe(8766 * 1440 - 2);
    expect(addresses([skipped.first, skipped.last])).toEqual(["2000-01-01T00:00:00Z", "2023-12-31T23:57:00Z"]);
    expect(dueWindows({ ...minutely, catchUp: 0 }, undefined, at("2024-01-01")).windows).toHaveLength(1);
  });

  test.each(["2024-06-01T03", "2024-06-05T03"])("an edit to start at %s bridges from the last window", (start) => {
    expect(dueWindows(tumbling("1d", start), at("2024-06-05"), at("2024-06-06T04:00Z")).windows.map(bounds)).toEqual([
      "2024-06-05T00:00:00Z/2024-06-05T03:00:00Z",
      "2024-06-05T03:00:00Z/2024-06-06T03:00:00Z",
    ]);
  });

  test("a start moved on by whole windows leaves them out", () => {
    const { windows } = dueWindows(tumbling("1d", "2024-06-10"), at("2024-06-05"), at("2024-06-11"));
    expect(addresses(windows)).toEqual(["2024-06-10T00:00:00Z"]);
  });

  test("a range past the limit is refused with its size", () => {
    const range = { start: 0, end: at("2030-01-01") };
    expect(
      refusal(() => windowsAddressedIn(tumbling("1h", "2022-01-01"), range, at("2024-01-01"), 10_000)),
    ).toMatchObject({
      code: "too-many-windows",
      params: { count: 17_520, limit: 10_000 },
    });
  });

  test.each(["", "0d", "1", "d", "1.5h", "-1d", "30s", "1M", "9999999d"])("%j is no interval", (text) => {
    expect(refusal(() => parseInterval(text))?.code).toBe("interval-invalid");
  });
});

describe("cron windows", () => {
  test("run from one firing to the next and are addressed by the later", () => {
    const weekdays = cron("0 9 * * mon-fri", "Asia/Tokyo");
    expect(lastDueWindows(weekdays, at("2024-06-10T01:00Z"), 1)).toEqual([
      { start: at("2024-06-07"), end: at("2024-06-10"), address: at("2024-06-10") },
    ]);
    expect(previousFiring(weekdays, at("2024-06-10"))).toBe(at("2024-06-10"));
    expect(previousFiring(weekdays, at("2024-06-10") - 1)).toBe(at("2024-06-07"));
  });

  test("with no start and no history nothing is due", () => {
    expect(dueWindows(cron("* * * * *"), undefined, at("2024-06-10"))).toEqual({ windows: [] });
  });

  test("a skipped time fires once, when the clocks jump", () => {
    expect(firings("30 2 * * *", NEW_YORK, "2024-03-09", 3)).toEqual([
      "2024-03-09T07:30:00Z",
      "2024-03-10T07:00:00Z",
      "2024-03-11T06:30:00Z",
    ]);
  });

  test("a repeated time fires once", () => {
    expect(firings("30 1 * * *", NEW_YORK, "2024-11-03", 2)).toEqual(["2024-11-03T05:30:00Z", "2024-11-04T06:30:00Z"]);
  });

  test.each(["2024-03-10", "2024-11-03"])("an hourly cron fires every real hour of %s", (day) => {
    const windows = sampleWindows(cron("30 * * * *", NEW_YORK, { start: at(`${day}T00:30Z`) }), 30);
    expect(new Set(hoursOf(windows))).toEqual(new Set([1]));
  });

  test.each([
    "*/20 * * * * *",
    "5 4 * jan,JUL sun",
    "0 22-2 * * 7",
    "0 0 L * *",
    "0 0 L-2,15W * ?",
    "0 6 * * 5L",
    "0 6 * * 1#2",
    "0 0 13 * fri",
    "0 0 29 2 *",
    "@weekly",
  ])("%s fires when node-cron says it does", (expression) => {
    const task = createTask(expression, () => {}, { timezone: "Asia/Tokyo" });
    const expected = task.getNextRuns(6).map(Number);
    task.destroy();
    const windows = sampleWindows(cron(expression, "Asia/Tokyo", { start: expected[0] }), 5);
    expect(windows.map((window) => window.address)).toEqual(expected.slice(1));
  });

  test.each(["", "* * *", "60 * * * *", "0 0 30 2 *", "0 0 1 * 1#2", "*/0 * * * *", "daily"])(
    "%j is refused",
    (text) => {
      expect(isValidCron(text)).toBe(false);
      expect(refusal(() => nextDueAt(cron(text), 0))?.code).toBe("cron-invalid");
    },
  );

  test("years of firings every second are counted", () => {
    const { skipped } = dueWindows(cron("* * * * * *", NEW_YORK), at("2023-01-01"), at("2024-01-01"));
    expect(skipped.count).toBe(365 * 86_400 - 200);
  });
});

describe("any schedule", () => {
  const anySchedule = fc.oneof(anyTumbling, anyCron);

  test("covers time with no gap or overlap, and every way of listing windows agrees", () => {
    fc.assert(
      fc.property(anySchedule, (schedule) => {
        const windows = sampleWindows(schedule, 60);
        const now = windows.at(-1).end;
        expect(windows.map((w) => w.start)).toEqual([schedule.start, ...windows.slice(0, -1).map((w) => w.end)]);
        expect(windows.every((w) => w.end > w.start && nextDueAt(schedule, w.start) === w.end)).toBe(true);
        expect(dueWindows(schedule, undefined, now)).toEqual({ windows });
        expect(lastDueWindows(schedule, now, 7)).toEqual(windows.slice(-7));
        expect(dueWindows({ ...schedule, catchUp: 5 }, undefined, now)).toEqual({
          windows: windows.slice(-5),
          skipped: { count: 55, first: windows[0], last: windows[54] },
        });
      }),
      { numRuns: 300 },
    );
  });

  test("opens the same windows however often it is asked, even when the clock goes back", () => {
    fc.assert(
      fc.property(anySchedule, fc.array(anyAge, { minLength: 1 }), (plain, ages) => {
        const schedule = { ...plain, catchUp: 10_000, delay: 5 * MINUTE };
        const opened = [];
        for (const age of ages) opened.push(...dueWindows(schedule, opened.at(-1)?.end, schedule.start + age).windows);
        expect(opened).toEqual(dueWindows(schedule, undefined, schedule.start + Math.max(...ages)).windows);
      }),
    );
  });

  test("a range holds exactly the due windows addressed in it", () => {
    fc.assert(
      fc.property(anySchedule, anyAge, anyAge, anyAge, (schedule, from, length, age) => {
        const [start, now] = [schedule.start - DAY + from, schedule.start + age];
        const expected = lastDueWindows(schedule, now, 10_000).filter(
          (w) => w.address >= start && w.address < start + length,
        );
        expect(windowsAddressedIn(schedule, { start, end: start + length }, now, 10_000)).toEqual(expected);
      }),
      { numRuns: 300 },
    );
  });
});
