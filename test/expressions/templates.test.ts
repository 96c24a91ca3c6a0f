import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { functionsUsed } from "../../src/expressions/ast.js";
import { evaluate, evaluateDeep, evaluateParts, evaluateText } from "../../src/expressions/evaluate.js";
import { parseTemplate } from "../../src/expressions/parse.js";
import { evaluatePath } from "../../src/expressions/path.js";
import { refusal } from "../windows/support.js";
import { scopeWith } from "./support.js";

const scope = scopeWith(
  { n: 42, name: "O'Brien", list: [{ 国: "JP" }], trap: "@{guid()}" },
  { item: { name: "orders" } },
);

describe("templates", () => {
  test.each([
    ["ops@example.com where t >= @windowStart", "ops@example.com where t >= @windowStart"],
    ["", ""],
    ["@@home", "@home"],
    ["a @@{b} @{1}", "a @{b} 1"],
    ["@pipeline().parameters.n", 42],
    ["@{pipeline().parameters.n}", "42"],
    ["@{'}'}@{'it''s \\'}", "}it's \\"],
    ["@CONCAT (\n 'a' ,\r\n PIPELINE() . Parameters['N'] )\n", "a42"],
    ["@pipeline().parameters.list[sub(1, 1)].国", "JP"],
    ["@pipeline()?.absent?['deeper']", null],
    ["@{pipeline().parameters.trap}", "@{guid()}"],
    ["@{pipeline().Pipeline} @{pipeline().RunId} @{item().name}", "users run-1 orders"],
    ["@pipeline().parameters.windowStartTime", "2024-06-04T15:00:00Z"],
    ["@trigger().outputs.windowEndTime", "2024-06-05T15:00:00Z"],
    ["@{window('yyyy/MM/dd')} @{window()}", "2024/06/05 2024-06-05T00:00:00+09:00"],
    ["@{ingestTimestamp()} @{ingestTimestamp('yyyyMMdd')}", "2024-06-05 02%3A46%3A50 20240605"],
  ])("%j gives %j", (text, expected) => {
    expect(evaluate(text, scope)).toEqual(expected);
  });

  test.each([
    ["x@{concta('a')}", "unknown-function", { name: "concta", nearest: "concat", position: 4 }],
    ["@constructor()", "unknown-function", { name: "constructor" }],
    ["@xpath(1, 2)", "unsupported-function", { name: "xpath" }],
    ["@adddays('x')", "arity", { name: "addDays", min: 2, max: 3, given: 1, position: 2 }],
    ["@concat('a", "syntax", { expected: "'", position: 9 }],
    ["@concat(‘a’)", "syntax", { expected: "value", position: 9, found: "‘" }],
    ["@{add(1, 2)", "syntax", { expected: "}", found: "" }],
    ["@add(1, 2) + 3", "syntax", { expected: "end", position: 12 }],
    ["@activity('a')", "not-here", { name: "activity" }],
    ["@pipeline().parameters.nmae", "no-property", { name: "nmae", nearest: "name" }],
    ["@pipeline()[pipeline().parameters.name]", "no-property", { name: "[…]" }],
    ["@pipeline().__proto__", "no-property", {}],
    ["@pipeline().parameters.list.length", "no-property", {}],
    ["@float('1').value", "no-property", {}],
  ])("%j is refused: %s", (text, code, params) => {
    expect(refusal(() => evaluate(text, scope))).toMatchObject({ code: `expression-${code}`, params });
  });

  test.each([
    ["length", `@concat('${"a".repeat(8192)}')`],
    ["depth", `@${"not(".repeat(1000)}true${")".repeat(1000)}`],
    ["depth", `@item()${"?.a".repeat(1000)}`],
    ["nesting", `@json('${"[".repeat(200)}${"]".repeat(200)}')`],
    ["range", "@range(0, 100001)"],
    ["size", `@createArray(${Array(100).fill("range(0, 100000)")})`],
    ["size", `@${"replace(".repeat(9)}'a'${`, 'a', '${"a".repeat(500)}')`.repeat(9)}`],
  ])("the limit on %s holds", (what, text) => {
    expect(refusal(() => evaluate(text, scope))).toMatchObject({ code: "expression-limit", params: { what } });
  });

  test("a long statement may hold short expressions", () => {
    expect(evaluateText(`${"-".repeat(20_000)}@{1}`, scope)).toHaveLength(20_001);
  });

  test("the functions used are listed once, in their documented spelling", () => {
    const template = parseTemplate("@{ITEM()[utcnow()]}/@{concat(item().a, window())}");
    expect(functionsUsed(template)).toEqual(["item", "utcNow", "concat", "window"]);
  });

  test("strings and expression objects are evaluated at any depth, once", () => {
    const json = {
      a: [{ value: "@pipeline().parameters.trap", type: "Expression" }, "@add(1, 1)"],
      type: "x",
      n: null,
    };
    expect(evaluateDeep(json, scope)).toEqual({ a: ["@{guid()}", 2], type: "x", n: null });
  });

  test("any string survives being quoted", () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(..."'@{}\\a\n日") }), (text) => {
        expect(evaluate(`<@{'${text.replaceAll("'", "''")}'}>`, scope)).toBe(`<${text}>`);
      }),
    );
  });

  test("any text or call gives a value or a problem", () => {
    const soup = fc.string({ unit: fc.constantFrom(..."@ @{ } ( ) [ ] ' , . ? 1 - item if concat null".split(" ")) });
    const names =
      "add div mod min range rand int float bool json string base64 decodeBase64 uriComponent union intersection join take contains first equals less substring replace split guid addDays addToTime convertFromUtc ticks formatDateTime window";
    const { call } = fc.letrec((tie) => ({
      argument: fc.oneof(
        { maxDepth: 2 },
        fc.constantFrom(
          ..."0 -1 2.5 3.0 1e300 9223372036854775807 null true '' 'a' '%' 'Month' 'UTC' '0001-01-01' utcNow() item() range(0,2)".split(
            " ",
          ),
        ),
        tie("call"),
      ),
      call: fc
        .tuple(fc.constantFrom(...names.split(" ")), fc.array(tie("argument"), { minLength: 1, maxLength: 3 }))
        .map(([name, args]) => `${name}(${args})`),
    }));
    fc.assert(
      fc.property(fc.oneof(soup, call), (text) => {
        refusal(() => {
          const value = evaluate(`@${text}`, scope);
          expect(JSON.parse(JSON.stringify(value))).toEqual(Object.is(value, -0) ? 0 : value);
        });
      }),
      { numRuns: 3000 },
    );
  });
});

describe("parts", () => {
  test.each([
    "where name = '@{pipeline().parameters.name}'",
    "@concat('where name = ', '''', pipeline().parameters.name, '''')",
    "@if(true, concat('where name = ''', concat(pipeline().parameters.name, '''')), div(1, 0))",
    "where @{if(false, '', 'name = ')}'@{pipeline().parameters.name}'",
  ])("%s keeps the value apart from the author's text", (text) => {
    expect(evaluateParts(text, scope)).toEqual([{ text: "where name = '" }, { value: "O'Brien" }, { text: "'" }]);
  });

  test("a 64-bit integer keeps its digits and stays a number", () => {
    expect(evaluateParts("t > @{ticks('1970-01-01')}", scope)).toEqual([{ text: "t > 621355968000000000" }]);
  });
});

describe("paths", () => {
  const pathWith = (name) => evaluatePath("@{pipeline().parameters.name}/a.csv", scopeWith({ name }));

  test("keep partitions, spaces and any script, and start at the root", () => {
    expect(evaluatePath("/売上/t=@{ingestTimestamp()}/a..b.json", scope)).toBe(
      "売上/t=2024-06-05 02%3A46%3A50/a..b.json",
    );
  });

  test.each([
    ...["..", "a/../..", ".", ".. ", "%2e%2E", "..%2fb"].map((name) => [name, "dots"]),
    ...["/etc", "C:/data", "https://example.com", ""].map((name) => [name, "absolute"]),
    ...["a/", " "].map((name) => [name, "empty"]),
    ["..\\b", "backslash"],
    ["a\nb", "control"],
    ["a\0", "control"],
    ["a".repeat(1024), "long"],
  ])("%j is refused as %s", (name, fault) => {
    expect(refusal(() => pathWith(name))).toMatchObject({ code: "path-refused", params: { fault } });
  });

  test("never leave the root", () => {
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(".", "..", "/", "\\", "%2e", "a", " ", "\t") }), (name) => {
        refusal(() => expect(new URL(`file:///root/${pathWith(name)}`).pathname).toMatch(/^\/root\/.+\/a\.csv$/));
      }),
      { numRuns: 1000 },
    );
  });
});
