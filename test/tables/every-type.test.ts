import fc from "fast-check";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startCosmos } from "../../sandbox/cosmos/start.js";
import { copy, disk, postgresCluster, sqlite, sqlServer } from "./support.js";

const postgres = postgresCluster();
let cosmos;
beforeAll(async () => {
  cosmos = await startCosmos();
});
afterAll(() => cosmos.stop());

const digits = (length) => fc.stringMatching(new RegExp(`^\\d{${length}}$`));
const instant = fc.date({ min: new Date("0001-01-02"), max: new Date("9999-12-30"), noInvalidDate: true });
const micros = fc.tuple(instant, digits(3)).map(([date, more]) => date.toISOString().replace("Z", more));
const awkward = [
  "",
  " ",
  "007",
  "NA",
  "null",
  "NULL",
  "\\N",
  "\\.",
  "true",
  "1.10",
  "1e5",
  "2024-03-01T09:00:00+09:00",
  'a"b\\"',
  "a,b;c\td",
  "x\r\ny\n",
  '}\n{"',
  "東京😀",
  "=1+1",
  "\ufeff",
  "\\x00",
];
const text = fc.oneof(
  fc.constantFrom(...awkward),
  fc.string({ unit: "binary", maxLength: 12 }).map((each) => each.replaceAll("\0", "")),
);
const finite = { noNaN: true, noDefaultInfinity: true };
const TYPES = {
  text,
  boolean: fc.boolean(),
  smallint: fc.integer({ min: -32768, max: 32767 }),
  integer: fc.integer(),
  bigint: fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }),
  "numeric(38,10)": fc
    .tuple(fc.constantFrom("", "-"), digits(28), digits(10))
    .map(([sign, a, b]) => `${sign}${a}.${b}`),
  "numeric(3,3)": digits(3).map((each) => `-0.${each}`),
  numeric: fc.tuple(digits(19), digits(4)).map((parts) => parts.join(".")),
  real: fc.float(finite),
  float8: fc.double(finite),
  date: instant.map((date) => date.toISOString().slice(0, 10)),
  time: micros.map((each) => each.slice(11)),
  timestamp: micros,
  timestamptz: micros.map((each) => `${each}+09:00`),
  uuid: fc.uuid(),
  bytea: fc.uint8Array().map((bytes) => `\\x${Buffer.from(bytes).toString("hex")}`),
  jsonb: text.map((each) => `{"n": 9007199254740993.10, "list": [${JSON.stringify(each)}, null]}`),
  "integer[]": fc.array(fc.integer()).map((each) => `{${each}}`),
};
const types = Object.keys(TYPES);
const rows = fc.array(fc.tuple(...Object.values(TYPES).map((values) => fc.option(values, { freq: 8 }))), {
  minLength: 40,
  maxLength: 40,
});

// CSV has no types, so the mapping says which of its text is JSON. So does SQL Server's.
const names = ["n", ...types.map((_, index) => `c${index}`)];
const withJson = {
  translator: names.map((name, index) => ({
    source: { name, type: types[index - 1] === "jsonb" ? "Object" : undefined },
    sink: { name },
  })),
};

test("every type passes unchanged through every pair of source and sink", { timeout: 600_000 }, async () => {
  const home = await postgres();
  await home.run(
    `create table first (n integer, ${types.map((type, index) => `c${index} ${type}`)}); create table last (like first)`,
  );
  let serial = 0;
  const files = disk();
  const tables = { postgres: home, sqlite: sqlite(), ...(sqlServer.mssql && { mssql: sqlServer.mssql() }) };
  const places = {
    ...Object.fromEntries(
      Object.entries(tables).map(([name, db]) => [name, () => db.at(`${db.named("t")}${++serial}`)]),
    ),
    ...Object.fromEntries(
      ["csv", "tsv.gz", "jsonl.gz", "parquet"].map((end) => [end, () => files.at(`${++serial}.${end}`)]),
    ),
    array: () => files.at(`${++serial}.json`, { format: "json" }),
  };

  async function inCosmos() {
    const path = `${++serial}.jsonl`;
    await copy(home.at("first"), files.at(path));
    cosmos.load("app", path, files.read(path).trim().split("\n"));
    return {
      connection: { name: "app", type: "cosmos", endpoint: cosmos.endpoint, key: cosmos.key, database: "app" },
      container: path,
    };
  }

  await fc.assert(
    fc.asyncProperty(rows, async (sample) => {
      const values = sample.flatMap((row, n) => [
        { text: `${n ? "," : ""}(${n}` },
        ...row.flatMap((value) => [{ text: "," }, { value: value === null ? null : String(value) }]),
        { text: ")" },
      ]);
      await home.use((db) => db.execute([{ text: "delete from first; insert into first values " }, ...values]));
      const counts = Object.fromEntries(
        await home.rows("select coalesce(c1::text, '(none)'), count(*)::int from first group by 1"),
      );
      for (const source of [...Object.keys(places), "cosmos"]) {
        const from = places[source]?.() ?? (await inCosmos());
        if (source !== "cosmos") await copy(home.at("first"), from);
        for (const [sink, place] of Object.entries(places)) {
          const to = place();
          const pair = `${source} to ${sink}`;
          const result = await copy(from, to, {
            countBy: "c1",
            mapping: /sv|mssql/.test(source) ? withJson : undefined,
          }).catch((error) => expect.fail(`${pair}: ${error.stack}`));
          expect(result.rows, pair).toBe(sample.length);
          // JSON does not declare its 28 whole digits, and Parquet's default decimal has room for 20.
          expect(result.warnings?.filter(({ params }) => params.column !== "c5") ?? [], pair).toEqual([]);
          expect(
            Object.fromEntries(Object.entries(result.counts).map(([value, n]) => [value, String(n)])),
            pair,
          ).toEqual(counts);
          await copy(to, home.at("last", { mode: "replace" })).catch((error) => expect.fail(`${pair}: ${error.stack}`));
          const changed = types.map(
            (type, index) =>
              `case when a.c${index} is distinct from b.c${index} then concat('${type} ', a.c${index}, ' became ', b.c${index}) end`,
          );
          const found = await home.rows(
            `select coalesce(${changed}, case when b.n is null then 'lost' end) from first a left join last b using (n)`,
          );
          expect(found.flat().filter(Boolean), pair).toEqual([]);
        }
      }
    }),
    { numRuns: Number(process.env.TEST_RUNS ?? 1), endOnFailure: true },
  );
});
