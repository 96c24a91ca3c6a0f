import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { evaluate } from "../../src/expressions/evaluate.js";
import { refusal } from "../windows/support.js";
import { scopeWith } from "./support.js";

const run = (expression, parameters) => evaluate(`@${expression}`, scopeWith(parameters));
const T = "'2024-01-31T15:04:05.1234500Z'";

test.each([
  ["concat('a', 1, true, null, createArray(1, 'b'))", 'a1True[1,"b"]'],
  ["createArray(startsWith('Hello', 'hE'), endsWith('Hello', 'LO'), contains('Hello', 'LO'))", [true, true, false]],
  ["createArray(indexOf('Straße A a', 'a '), lastIndexOf('aXa', 'A'), indexOf('a', 'b'))", [7, 2, -1]],
  ["createArray(substring('abcdef', 1, 2), substring('abcdef', 4))", ["bc", "ef"]],
  ["replace('a.b.B', '.b', '$&')", "a$&.B"],
  ["createArray(split('a,,b', ','), split('ab', ''))", [["a", "", "b"], ["ab"]]],
  ["concat(toUpper('éß'), toLower('ÀB'), trim(' x '))", "Éßàbx"],
  ["createArray(length(guid()), length(guid('n')), length(guid('B')), length(guid('X')))", [36, 32, 38, 68]],
  ["createArray(empty(''), empty(null), empty(json('{}')), empty(array(0)))", [true, true, true, false]],
  [
    "createArray(first('ab'), last(range(1, 3)), first(createArray()), take('abc', 2), skip(range(0, 3), 2))",
    ["a", 3, null, "ab", [2]],
  ],
  [
    `createArray(contains(range(1, 3), 2), contains(range(1, 3), '2'), contains(json('{"a":null}'), 'a'))`,
    [true, false, true],
  ],
  ["join(union(createArray(1, 2, 2), createArray(3, 1)), '-')", "1-2-3"],
  ["intersection(range(1, 4), range(2, 5), createArray(4, 2))", [2, 4]],
  [`union(json('{"a":1,"b":1}'), json('{"b":2}'))`, { a: 1, b: 2 }],
  [`intersection(json('{"a":1,"b":1}'), json('{"a":1,"b":2}'))`, { a: 1 }],
  ["createArray(equals(true, 1), equals(1, 1.0), equals('1', 1), equals('a', 'A'))", [true, true, false, false]],
  [`equals(json('{"a":1,"b":[2]}'), json('{"b":[2],"a":1}'))`, true],
  [
    "createArray(greater(10, 9.5), less('10', '9'), greaterOrEquals(1, 1), lessOrEquals(2, 1))",
    [true, true, true, false],
  ],
  ["createArray(and(true, false), or(false, true), not(true))", [false, true, false]],
  ["if(true, 'chosen', div(1, 0))", "chosen"],
  ["coalesce(null, '', 'x')", ""],
  ["createArray(div(11, 5), div(-11, 5), div(11, 5.0), div(float('11'), 5), mod(-5, 3))", [2, -2, 2.2, 2.2, -2]],
  ["createArray(add(1, 1.5), sub(1, 3), mul(2, 4), min(3, 1, 2), max(range(1, 3)), rand(4, 5))", [2.5, -2, 8, 1, 3, 4]],
  ["add(9007199254740992, 1)", "9007199254740993"],
  ["greater(int('9007199254740993'), 9007199254740992)", true],
  [
    `string(json('{"id": 9007199254740993, "s": "9007199254740993"}'))`,
    '{"id":9007199254740993,"s":"9007199254740993"}',
  ],
  ["createArray(int(' 007 '), float('1e3'), bool(0), bool('TRUE'), string(null))", [7, 1000, false, true, ""]],
  ["createArray(base64('日本'), base64ToString('5pel5pys'))", ["5pel5pys", "日本"]],
  ["createArray(uriComponent('a b/(日)'), decodeUriComponent('a%20b+%'))", ["a%20b%2F%28%E6%97%A5%29", "a b+%"]],
  ["utcnow()", "2024-06-06T01:02:03.0040000Z"],
  ["createArray(getPastTime(1, 'Week', 'MM-dd'), getFutureTime(2, 'hour', 'HH'))", ["05-30", "03"]],
  [`addDays(${T}, -31)`, "2023-12-31T15:04:05.1234500Z"],
  [`addSeconds(addMinutes(addHours(${T}, 1), 1), 1, 's')`, "2024-01-31T16:05:06"],
  [`addToTime(${T}, 1, 'Month', 'yyyy-MM-dd')`, "2024-02-29"],
  ["subtractFromTime('2024-02-29', 1, 'Year')", "2023-02-28T00:00:00.0000000"],
  [`createArray(startOfHour(${T}, 's'), startOfDay(${T}, 's'))`, ["2024-01-31T15:00:00", "2024-01-31T00:00:00"]],
  [`startOfMonth(${T})`, "2024-01-01T00:00:00.0000000Z"],
  [`createArray(dayOfWeek(${T}), dayOfMonth(${T}), dayOfYear('2024-12-31T23:00:00Z'))`, [3, 31, 366]],
  ["formatDateTime('06/05/2024 05:55:00')", "2024-06-05T05:55:00.0000000"],
  ["formatDateTime('9/10/2019 2:45:00 PM', 's')", "2019-09-10T14:45:00"],
  ["formatDateTime('2024-06-05T09:00:00+09:00')", "2024-06-05T00:00:00.0000000Z"],
  [`convertFromUtc(${T}, 'Tokyo Standard Time')`, "2024-02-01T00:04:05.1234500"],
  ["convertToUtc('2024-11-03T01:30:00', 'America/New_York', 'u')", "2024-11-03 06:30:00Z"],
  ["convertTimeZone('2024-07-01T00:00:00', 'pacific standard time', 'India Standard Time', 'HH:mm')", "12:30"],
  ["ticks('1970-01-01T00:00:00.0000001Z')", "621355968000000001"],
  [`sub(ticks(${T}), ticks('2024-01-31T15:04:05.1234499Z'))`, 1],
])("%s", (expression, expected) => {
  expect(run(expression)).toEqual(expected);
});

test.each([
  ["yyyy/MM/dd yy M d", "2024/01/31 24 1 31"],
  ["ddd dddd MMM MMMM", "Wed Wednesday Jan January"],
  ["HH H hh h mm m ss s tt t", "15 15 03 3 04 4 05 5 PM P"],
  ["f fff fffffff FFFFFFF ss.FF", "1 123 1234500 12345 05.12"],
  ["K z zz zzz", "Z +0 +00 +00:00"],
  ["YYYY-MM-DDTHHZ", "YYYY-01-DDT15Z"],
  [`"year="yyyy'/month='MM\\d`, "year=2024/month=01d"],
  ["%d", "31"],
  ["d", "1/31/2024"],
  ["D", "Wednesday, January 31, 2024"],
  ["G", "1/31/2024 3:04:05 PM"],
  ["R", "Wed, 31 Jan 2024 15:04:05 GMT"],
])("the date format %s gives %s", (format, expected) => {
  expect(run(`formatDateTime(${T}, pipeline().parameters.format)`, { format })).toBe(expected);
});

test("an empty optional fraction takes its point with it", () => {
  expect(run("formatDateTime('2024-06-05', 'ss.FFF')")).toBe("00");
});

test.each([
  ...["H", "ffffffff", 'yyyy"', "yyyy\\"].map((format) => [`utcNow('${format}')`, "expression-date-format"]),
  ...[
    "div(1, 0)",
    "mod(1.5, 0)",
    "mul(9223372036854775807, 2)",
    "substring('ab', 1, 2)",
    "take('a', -1)",
    `addDays(${T}, 9999999999)`,
    "string(1e999)",
  ].map((text) => [text, "expression-out-of-range"]),
  ...[
    "add('1', 1)",
    "int('1.5')",
    "if('true', 1, 2)",
    "json('{')",
    "greater(1, '1')",
    "replace('a', '', 'b')",
    "max(createArray())",
    "addDays('2023-02-29', 1)",
    `convertFromUtc(${T}, 'Tokyo')`,
    `addToTime(${T}, 1, 'Eon')`,
  ].map((text) => [text, "expression-argument"]),
])("%s is refused as %s", (expression, code) => {
  expect(refusal(() => run(expression))?.code).toBe(code);
});

test("a refusal does not repeat the value", () => {
  expect(refusal(() => run("int(pipeline().parameters.key)", { key: "s3cret" })).params).toEqual({
    name: "int",
    argument: 1,
    expected: "number",
    actual: "string",
  });
});

test("date arithmetic agrees with luxon", () => {
  const date = fc.date({ min: new Date("1900-01-01"), max: new Date("2200-01-01"), noInvalidDate: true });
  const unit = fc.constantFrom("second", "minute", "hour", "day", "week", "month", "year");
  fc.assert(
    fc.property(date, fc.integer({ min: -500, max: 500 }), unit, (from, count, name) => {
      const expected = DateTime.fromJSDate(from, { zone: "utc" }).plus({ [name]: count });
      expect(run(`addToTime('${from.toISOString()}', ${count}, '${name}')`)).toBe(
        expected.toISO().replace("Z", "0000Z"),
      );
    }),
  );
});
