import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/model/clock.js";
import { alertsIn, findingsIn, noise, timeline } from "./timeline.js";

function steady(windows = 28, settings = {}, level = 1000) {
  const about = noise();
  const line = timeline(settings);
  expect(findingsIn(line.run(windows, () => about(level)))).toEqual([]);
  return { ...line, about };
}

const isWeekend = (date) => date.getUTCDay() % 6 === 0;
const officeHours = (date) => (date.getUTCHours() < 6 ? 0 : isWeekend(date) ? 300 : 1000);

describe("what is flagged", () => {
  test("a country with exactly 1,000 rows for seven days, then none", () => {
    const line = timeline();
    line.run(7, () => ({ JP: 1000 }));
    expect(line.next({}).findings).toMatchObject([
      { value: "JP", flag: "vanished", severity: "severe", actual: 0, expected: 1000, covers: [null] },
    ]);
  });

  test("a halved load on New Year's Day, in a series that ignores weekends", () => {
    const [finding] = steady(27, { start: Date.UTC(2026, 11, 5) }, 390).next(195).findings;
    expect(finding).toMatchObject({ flag: "drop", severity: "severe", actual: 195 });
  });

  test("10 rows after two weeks of about 100, with expected and actual", () => {
    const [finding] = steady(14, {}, 100).next(10).findings;
    expect(finding).toMatchObject({ value: null, flag: "drop", severity: "severe", actual: 10, continuing: false });
    expect(Math.abs(finding.expected - 100)).toBeLessThan(8);
    expect(finding.low).toBeGreaterThan(10);
    expect(finding.high).toBeGreaterThan(finding.expected);
  });

  test("a small steady country that has no rows, but not one that is often absent", () => {
    const line = timeline();
    const judged = line.run(31, (day) => ({ JP: 900, IS: 8 + ((day * 3) % 5), ...(day % 3 === 0 && { FJ: 10 }) }));
    expect(findingsIn(judged.slice(14))).toEqual([]);
    expect(line.next({ JP: 900 }).findings).toMatchObject([{ value: "IS", flag: "vanished", severity: "mild" }]);
  });

  test("a large country that is absent every few days stops being news", () => {
    const judged = timeline().run(120, (day) => ({ JP: 9000, ...(day % 5 !== 4 && { FJ: 200 }) }));
    expect(findingsIn(judged.slice(30))).toEqual([]);
  });

  test.each([
    ["five-minute", 5 * MINUTE, 900],
    ["hourly", HOUR, 80],
    ["daily", DAY, 8],
    ["daily", DAY, 60],
    ["weekly", 7 * DAY, 10],
    ["monthly", 30 * DAY, 10],
  ])("a halved and a doubled %s window alert", (_, length, windows) => {
    expect(steady(windows, { length }).next(500).findings).toMatchObject([{ flag: "drop", severity: "severe" }]);
    expect(steady(windows, { length }).next(2000).findings).toMatchObject([{ flag: "spike", severity: "severe" }]);
  });

  test("a gross drop after three windows, while lesser changes are still being learned", () => {
    expect(steady(3).next(10).total).toMatchObject({ flag: "drop", severity: "severe" });
    expect(steady(3).next(600).total).toMatchObject({ flag: "warming", severity: "info" });
    expect(timeline().next(1000).total).toMatchObject({ flag: "warming", expected: null });
  });

  test("a series that halves by chance is flagged for an outage only", () => {
    const flag = (rows) => {
      const about = noise(0.6);
      const line = timeline();
      line.run(100, () => about(1000));
      return line.next(rows).total.flag;
    };
    expect([flag(400), flag(50)]).toEqual(["ok", "drop"]);
  });

  test.each([500, 2000])("going back to the usual after %i rows is not, even where changes tend to last", (rows) => {
    const line = timeline({ length: HOUR });
    const wave = (hour) => Math.round(1000 + 100 * Math.sin(hour / 10));
    line.run(942, wave);
    expect(line.next(rows).findings).toHaveLength(1);
    expect(findingsIn(line.run(24, (hour) => wave(943 + hour)))).toEqual([]);
  });

  test("runs at irregular times", () => {
    const [about, wait] = [noise(), noise(0.9, 7)];
    const line = timeline({ length: 0 });
    let address = Date.UTC(2024, 2, 1);
    const run = (rows) => {
      address += wait(20 * HOUR);
      return line.next(rows, { address });
    };
    expect(findingsIn(Array.from({ length: 60 }, () => run(about(100))))).toEqual([]);
    expect(run(10).findings).toMatchObject([{ flag: "drop" }]);
  });

  test("a new value is mentioned and raises nothing", () => {
    const line = timeline();
    line.run(10, () => ({ JP: 1000 }));
    const { values, findings } = line.next({ JP: 1000, constructor: 40 });
    expect(values[1]).toMatchObject({ value: "constructor", flag: "new", severity: "info", actual: 40 });
    expect(findings).toEqual([]);
  });

  test("running totals are judged by their increase, over a gap too", () => {
    const line = timeline();
    let rows = 5_000_000;
    const grow = (by) => {
      rows += by;
      return line.next(rows, { cumulative: true });
    };
    expect(grow(0).total).toBeUndefined();
    expect(findingsIn(Array.from({ length: 20 }, () => grow(1000)))).toEqual([]);
    line.skip(2);
    expect(grow(3000).total).toMatchObject({ flag: "ok", excuse: { kind: "window-length" } });
    expect(grow(0).findings).toMatchObject([{ flag: "drop", actual: 0, expected: 1000 }]);
  });

  test("unknown rows are not zero rows", () => {
    expect(steady().next(0, { rows: null })).toMatchObject({ total: undefined, findings: [] });
  });

  test("sensitivity and minRows move the line", () => {
    const flag = (rows, settings) => steady(28, settings).next(rows).total.flag;
    expect([flag(720, { sensitivity: "high" }), flag(720, {})]).toEqual(["drop", "ok"]);
    expect([flag(600, {}), flag(600, { sensitivity: "low" })]).toEqual(["drop", "ok"]);
    expect([flag(0, { sensitivity: "off" }), flag(0, { minRows: 2000 })]).toEqual(["ok", "ok"]);
  });
});

describe("what it knows of the calendar", () => {
  test("closed weekends never alert, and a closed Monday does", () => {
    const about = noise();
    const line = timeline();
    const judged = line.run(70, (_, date) => (isWeekend(date) ? 0 : about(1000)));
    expect(alertsIn(judged)).toEqual([]);
    expect(findingsIn(judged.slice(7))).toEqual([]);
    expect(line.next(0)).toMatchObject({ weekday: 1, findings: [{ severity: "severe" }] });
  });

  test.each([HOUR, 15 * MINUTE])("empty nights are usual and an empty morning is not, every %i ms", (length) => {
    const about = noise();
    const line = timeline({ length });
    const judged = line.run((21 * DAY + 9 * HOUR) / length, (_, date) => about(officeHours(date)));
    expect(alertsIn(judged)).toEqual([]);
    expect(findingsIn(judged.slice((7 * DAY) / length))).toEqual([]);
    expect(line.next(0)).toMatchObject({ hour: 9, findings: [{ severity: "severe" }] });
  });

  test("hours are local across a change to summer time", () => {
    const timezone = "Europe/Berlin";
    const hour = new Intl.DateTimeFormat("en-GB", { timeZone: timezone, hour: "numeric" });
    const judged = timeline({ length: HOUR, timezone }).run(24 * 60, (_, date) =>
      +hour.format(date) < 8 ? 300 : 1000,
    );
    expect(findingsIn(judged.slice(24 * 7))).toEqual([]);
  });

  test("growth of 2% a day is followed", () => {
    const about = noise();
    const judged = timeline().run(150, (day) => about(1000 * 1.02 ** day));
    expect(findingsIn(judged)).toEqual([]);
    expect(judged.at(-1).total.expected / judged.at(-1).total.actual).toBeGreaterThan(0.85);
  });

  test("a surge at each month's end is raised once, and the same surge mid-month still is", () => {
    const about = noise();
    const line = timeline();
    const judged = line.run(160, (_, date) => about(new Date(+date + DAY).getUTCDate() === 1 ? 3000 : 1000));
    expect(findingsIn(judged)).toHaveLength(1);
    expect(judged.filter(({ total }) => total.excuse?.kind === "month-end")).toHaveLength(4);
    expect(line.next(3000).findings).toMatchObject([{ flag: "spike" }]);
  });

  test("a dip seen on the same date last year passes", () => {
    const judged = timeline().run(450, (_, date) => (date.toISOString().includes("-03-20") ? 400 : 1000));
    expect(findingsIn(judged)).toHaveLength(1);
    expect(judged.filter(({ total }) => total.excuse?.kind === "last-year")).toHaveLength(1);
  });

  test("an outage on that date last year does not excuse a halved load", () => {
    const rows = { "2024-03-20": 0, "2025-03-20": 500 };
    const judged = timeline().run(450, (_, date) => rows[date.toISOString().slice(0, 10)] ?? 1000);
    expect(findingsIn(judged).map(({ actual }) => actual)).toEqual([0, 500]);
  });

  test("a dip passes at Christmas, but not in the days before New Year's Eve", () => {
    const flag = (day) => {
      const about = noise(0.2);
      const line = timeline({ start: Date.UTC(2024, 11, day - 56) });
      line.run(56, (_, date) => about(date.getUTCDay() === 0 ? 600 : 1000));
      return line.next(450).total.flag;
    };
    expect([flag(25), flag(28)]).toEqual(["ok", "drop"]);
  });

  test("a country's holiday excuses it and the total, but no other country", () => {
    const untilGermanUnityDay = () => {
      const line = timeline({ start: Date.UTC(2024, 8, 5) });
      line.run(28, () => ({ Germany: 5000, FR: 500 }));
      return line;
    };
    const quiet = untilGermanUnityDay().next({ Germany: 1500, FR: 500 });
    expect(quiet.findings).toEqual([]);
    expect(quiet.total.excuse).toEqual({ kind: "holiday", name: "National Holiday" });
    expect(untilGermanUnityDay().next({ Germany: 5000, FR: 150 }).findings).toMatchObject([{ value: "FR" }]);
  });

  test("an empty holiday is mild for a country that shuts at weekends, and severe for one that never does", () => {
    const severity = (atWeekends) => {
      const line = timeline({ start: Date.UTC(2024, 8, 5) });
      line.run(28, (_, date) => ({ DE: isWeekend(date) ? atWeekends : 500, FR: 5000 }));
      return line.next({ FR: 5000 }).findings[0].severity;
    };
    expect([severity(0), severity(500)]).toEqual(["mild", "severe"]);
  });

  test("the holidays setting names the calendar for a total", () => {
    const start = Date.UTC(2024, 3, 1) - 9 * HOUR;
    const showaDay = (settings) => steady(28, { start, timezone: "Asia/Tokyo", ...settings }).next(300).total.flag;
    expect([showaDay({ holidays: "JP" }), showaDay({})]).toEqual(["ok", "drop"]);
  });
});

describe("trouble that lasts", () => {
  test.each([DAY, HOUR, 5 * MINUTE])("an outage alerts once and stays out of the baseline, every %i ms", (length) => {
    const { run, about } = steady((15 * DAY) / length, { length });
    const down = run((4 * DAY) / length, () => 0);
    expect(findingsIn(down)).toHaveLength(down.length);
    expect(alertsIn(down)).toHaveLength(1);
    const after = run((8 * DAY) / length, () => about(1000));
    expect(findingsIn(after)).toEqual([]);
    expect(after[0].total.expected).toBeGreaterThan(900);
  });

  test("an outage over several quiet nights alerts once", () => {
    const line = timeline({ length: HOUR });
    line.run(24 * 21, (_, date) => officeHours(date));
    expect(alertsIn(line.run(24 * 4, () => 0))).toHaveLength(1);
  });

  test("a step that brings nothing is never accepted, while a country that left is forgotten", () => {
    const down = steady().run(60, () => 0);
    expect(findingsIn(down)).toHaveLength(60);
    const line = timeline();
    line.run(28, () => ({ JP: 9000, DE: 500 }));
    const after = line.run(20, () => ({ JP: 9000 }));
    expect(alertsIn(after)).toHaveLength(1);
    expect(after.at(-1).values).toHaveLength(1);
  });

  test.each([
    [DAY, 400],
    [DAY, 3000],
    [DAY, 50],
    [HOUR, 400],
    [HOUR, 3000],
  ])("every %i ms, a shift to %i alerts once, is accepted, and may be undone", (length, level) => {
    const { run, about } = steady((28 * DAY) / length, { length });
    const shifted = run((20 * DAY) / length, () => about(level));
    expect(findingsIn(shifted).filter(({ continuing }) => !continuing)).toHaveLength(1);
    expect(findingsIn(shifted.slice((9 * DAY) / length))).toEqual([]);
    expect(shifted.at(-1).total.expected / level).toBeCloseTo(1, 0.7);
    expect(findingsIn(run((7 * DAY) / length, () => about(1000)))).toEqual([]);
  });

  test("a new weekly habit is learned in three weeks", () => {
    const { run, about } = steady();
    expect(findingsIn(run(70, (_, date) => about(date.getUTCDay() === 3 ? 20 : 1000)))).toHaveLength(3);
  });

  test("a weekday that was empty in the first week is learned again in the second", () => {
    const line = timeline();
    expect(findingsIn(line.run(16, (day) => (day === 2 ? 0 : 1000)))).toEqual([]);
    expect(line.next(0).findings).toMatchObject([{ expected: 1000 }]);
  });

  test.each([0, 2])("a huge load on day %i of a new pipeline does not become the standard", (loadDay) => {
    const about = noise();
    expect(findingsIn(timeline().run(40, (day) => (day === loadDay ? 2_000_000 : about(1000))))).toEqual([]);
  });
});

describe("marking as expected", () => {
  test("dismisses the finding, and neither staying there nor going back raises another", () => {
    for (const level of [3000, 1000]) {
      const { next, run, about } = steady();
      expect(next(3000, { expected: [null] })).toMatchObject({ findings: [], total: { excuse: { kind: "marked" } } });
      expect(findingsIn(run(30, () => about(level)))).toEqual([]);
    }
  });

  test("teaches that weekday, and hides nothing on the others", () => {
    const { next, run, about } = steady();
    next(0, { expected: [null] });
    expect(findingsIn(run(27, (_, date) => (date.getUTCDay() === 1 ? 0 : about(1000))))).toEqual([]);
    expect(next(0).total).toMatchObject({ flag: "ok", expected: 0 });
    expect(next(0).findings).toMatchObject([{ severity: "severe", continuing: false }]);
  });
});

describe("one finding a cause", () => {
  const countries = () => {
    const line = timeline();
    line.run(21, () => ({ JP: 7000, US: 2000, DE: 1000 }));
    return line;
  };

  test("a total that falls with all its countries", () => {
    const { findings } = countries().next({ JP: 700, US: 200, DE: 100 });
    expect(findings).toMatchObject([{ value: null, covers: ["JP", "US", "DE"] }]);
  });

  test("a country that takes the total with it", () => {
    expect(countries().next({ US: 2000, DE: 1000 }).findings).toMatchObject([{ value: "JP", covers: [null] }]);
  });

  test("marking a finding marks all that it stands for", () => {
    expect(countries().next({ JP: 700, US: 200, DE: 100 }, { expected: [null] }).findings).toEqual([]);
  });
});
