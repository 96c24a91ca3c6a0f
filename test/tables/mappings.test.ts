import { expect, test } from "vitest";
import { problemFrom } from "../support/feeds.js";
import { copy, disk, documents, sqlite } from "./support.js";

const mapped = (pairs, more = {}) => ({
  mapping: {
    translator: { type: "TabularTranslator", mappings: pairs.map(([source, sink]) => ({ source, sink })), ...more },
  },
});
const people = () => disk().put("in.csv", "id,name,born\n007,Ann,05/06/2024\n");
const ORDERS = `{"id":1,"to":{"country":"JP"},"lines":[{"sku":"a","price":1.10},{"sku":"b","price":9007199254740993}]}
{"id":2,"to":{"country":"US"},"lines":[]}\n`;

test("a headerless file goes into a table by a mapping file, which is read at each run", async () => {
  const [files, db] = [disk(), sqlite()];
  await db.run("create table t (CustomerID integer, Name text, Joined text default 'unknown')");
  const from = files.put("in.csv", "Ann,x,1\n", { header: false });
  for (const [ordinal, name] of [
    [1, "Ann"],
    [2, "x"],
  ]) {
    const { translator } = mapped([
      [{ ordinal: "3" }, { name: "customerid" }],
      [{ ordinal }, { name: "Name" }],
    ]).mapping;
    await copy(from, db.at("t", { mode: "replace" }), {
      mapping: files.put("map.json", `\ufeff${JSON.stringify(translator)}`),
    });
    expect(await db.rows("select * from t")).toEqual([["1", name, "unknown"]]);
  }
  expect(await problemFrom(copy(files.put("in.csv", "1,Ann\n", { header: false }), db.at("t")))).toMatchObject({
    code: "headerless-needs-mapping",
  });
});

test("JSON in which a mapping finds nothing does not replace a table's rows", async () => {
  const db = sqlite();
  await db.run("create table t (id integer); insert into t values (9)");
  const mapping = mapped([[{ path: "$.id" }, { name: "id" }]]);
  const replacing = copy(disk().put("in.json", '{"error":"denied"}'), db.at("t", { mode: "replace" }), mapping);
  expect(await problemFrom(replacing)).toMatchObject({ code: "mapping-finds-nothing" });
  expect(await db.rows("select * from t")).toEqual([["9"]]);
});

test("a mapping by position alone asks whether a first row of words is a header", async () => {
  const mapping = mapped([[{ ordinal: 1 }, { name: "who" }]]);
  const read = (content, settings) => documents(disk().put("in.csv", content, settings), mapping);
  expect(await problemFrom(read("Ann,Oslo\nBob,Rome\n"))).toMatchObject({ code: "header-is-data" });
  expect(await read("Ann,Oslo\nBob,Rome\n", { header: false })).toEqual([{ who: "Ann" }, { who: "Bob" }]);
  expect(await read("name,age\nBob,30\n")).toEqual([{ who: "Bob" }]);
});

test("an empty collection gives no row when only its elements are mapped", async () => {
  const mapping = mapped([[{ path: "['sku']" }, { name: "sku" }]], { collectionReference: "$.lines" });
  expect(await documents(disk().put("in.jsonl", ORDERS), mapping)).toEqual([{ sku: "a" }, { sku: "b" }]);
});

test("types, formats and cultures convert, and countBy may name either side", async () => {
  const mapping = mapped([
    [
      { name: "ID", type: "String" },
      { name: "n", type: "Int32" },
    ],
    [{ name: "id" }, { path: "$['raw']['id']" }],
    [
      { name: "born", type: "DateTime", culture: "en-gb" },
      { path: "$.raw.born", type: "String", format: "yyyy年M月d日" },
    ],
  ]);
  expect(await documents(people(), mapping)).toEqual([{ n: 7, raw: { id: "007", born: "2024年6月5日" } }]);
  expect((await copy(people(), disk().at("o.json"), { ...mapping, countBy: "name" })).counts).toEqual({ Ann: 1 });
  expect((await copy(people(), disk().at("o.json"), { ...mapping, countBy: "n" })).counts).toEqual({ 7: 1 });
});

test("a collection gives a row for each element, and one for a document with none", async () => {
  const files = disk();
  const pairs = [
    [{ path: "$['id']" }, { name: "id" }],
    [{ path: "['sku']" }, { name: "sku" }],
    [{ path: "price" }, { name: "price" }],
    [{ path: "$.lines[0].sku" }, { name: "first" }],
  ];
  const result = await copy(files.put("in.jsonl", ORDERS), files.at("out.csv"), {
    ...mapped(pairs, { collectionReference: "$['lines']" }),
    countBy: "to.country",
  });
  expect(files.read("out.csv")).toBe("id,sku,price,first\n1,a,1.10,a\n1,b,9007199254740993,a\n2,,,\n");
  expect(result).toMatchObject({ rows: 3, counts: { JP: 2, US: 1 } });
});

test("documents keep their subtrees and types in a JSON sink, and a path that none has is reported", async () => {
  const files = disk();
  const pairs = [
    [{ path: "$.to" }, { path: "$.address" }],
    [{ path: "$.to.country" }, { name: "c" }],
    [{ path: "$.ID" }, { name: "id" }],
  ];
  const result = await copy(files.put("in.jsonl", ORDERS), files.at("out.jsonl"), { ...mapped(pairs), countBy: "c" });
  expect(files.read("out.jsonl").split("\n")[0]).toBe('{"address":{"country":"JP"},"c":"JP","id":null}');
  expect(result).toMatchObject({
    counts: { JP: 1, US: 1 },
    warnings: [{ code: "mapped-path-absent", params: { path: "$.ID" } }],
  });
});

test.each([
  { columnMappings: "name: who" },
  { columnMappings: { name: "who" } },
  { schemaMapping: { "$.name": "who" } },
  '{"translator":{"columnMappings":"name: who"}}',
])("the older form %j is understood", async (translator) => {
  expect(await documents(people(), { mapping: { translator } })).toEqual([{ who: "Ann" }]);
});

test("digits are lost only when the mapping allows it, and then it is said", async () => {
  const db = sqlite();
  await db.run("create table t (n integer)");
  const from = disk().put("in.csv", "n\n1.5\n2\n");
  expect(await problemFrom(copy(from, db.at("t")))).toMatchObject({
    params: { line: 2, column: "n", fault: "losesDigits" },
  });
  const result = await copy(from, db.at("t"), mapped([], { typeConversionSettings: { allowDataTruncation: true } }));
  expect(result.warnings).toMatchObject([{ code: "values-rounded", params: { rows: 1 } }]);
});

test("an ambiguous date fails the step even when bad rows are skipped", async () => {
  const mapping = mapped([[{ name: "born" }, { name: "born", type: "DateTime" }]]);
  expect(await problemFrom(documents({ ...people(), skipBadRows: true }, mapping))).toMatchObject({
    code: "date-order-unknown",
    params: { line: 2, column: "born" },
  });
});

test.each([
  ["{oops", { at: "", fault: "notJson" }],
  [{ type: "Expression", value: "@item().map" }, { fault: "expression" }],
  [{ type: "Copy" }, { fault: "notTranslator" }],
  [{ mapings: [] }, { at: "mapings", fault: "unknownKey" }],
  [[{ source: { ordinal: 0 }, sink: { name: "a" } }], { at: "mappings[0].source.ordinal", fault: "wrongValue" }],
  [
    [{ source: { name: "id" }, sink: { name: "a", type: "Money" } }],
    { at: "mappings[0].sink.type", fault: "unknownType" },
  ],
  [[{ source: { path: "$.a[*]" }, sink: { name: "a" } }], { fault: "badPath" }],
  [[{ source: { path: "$.a.b" }, sink: { name: "a" } }], { fault: "needsJson" }],
  [[{ source: { name: "id" }, sink: { path: "$.a.b" } }], { fault: "nestedSink" }],
  [[{ source: { name: "age" }, sink: { name: "a" } }], { column: "age", known: "id, name, born" }],
  [{ columnMappings: "id: a, name: a" }, { column: "a" }],
])("the mapping %j is refused with its reason", async (translator, params) => {
  expect(await problemFrom(copy(people(), disk().at("out.csv"), { mapping: { translator } }))).toMatchObject({
    params,
  });
});
