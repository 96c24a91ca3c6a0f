import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { metadataDrivenTask } from "../../sandbox/adf/metadata-driven-task.js";
import { exportOf } from "../../src/app/export.js";
import { watch } from "../adf/support.js";
import { startBot } from "../support/bot.js";
import { postgresCluster } from "../tables/support.js";
import { deployTo, exported, imported, order } from "./support.js";

const database = postgresCluster();
const PSQL = ["-XqAt", "-v", "ON_ERROR_STOP=1", "-c"];
const psql = (url, text) => execFileSync("psql", [url, ...PSQL, text], { encoding: "utf8" }).trim();

/** Runs each activity's SQL, as the stand-in evaluated it, on the database. Copies go to the table `copied`. */
function executing(url) {
  const rows = (query) => JSON.parse(psql(url, `select coalesce(json_agg(r), '[]') from (${query}) r`));
  return ({ type, input: { source, sink, scripts, firstRowOnly } }) => {
    if (type === "Script") return { output: { resultSets: [{ rows: [{ mark: psql(url, scripts[0].text) }] }] } };
    const value = rows(source.query);
    if (type === "Lookup") return { output: firstRowOnly ? { firstRow: value[0] } : { value } };
    psql(url, `${sink.preCopyScript ?? ""}; insert into copied ${source.query}`);
    return { rows: value.length };
  };
}

/** A native hourly pipeline, deployed to a factory whose activities run on the same database. */
async function deployed(setup, entry) {
  const { url } = (await database()).connection;
  psql(url, setup);
  const configWith = (more = {}) => ({
    connections: { dw: { type: "postgres", url } },
    pipelines: { p: { schedule: { every: "1h", start: "2024-06-05" }, ...entry, ...more } },
  });
  const bot = await watch(
    { script: executing(url), strictExpressions: true },
    { at: "2024-06-05T00:10:00Z", config: configWith() },
  );
  await deployTo(bot, (await exportOf(bot.app, "p")).definitions);
  const restart = async (more) => {
    await bot.restart({ ...configWith(more), factories: { prod: bot.factory.config } });
    await bot.pass(1);
  };
  return Object.assign(bot, {
    url,
    sql: (text) => psql(url, text),
    hour: (hour) => bot.settleAt(`2024-06-05T0${hour}:10:00Z`),
    async toFactory() {
      await restart({ factory: "prod" });
      await order(bot, "resume p");
    },
    async toNative() {
      await order(bot, "pause p");
      await restart();
      await bot.pass(11);
    },
  });
}

const tables = (type) =>
  `create table "Orders" (id int, country text, "At" ${type}); create table copied (like "Orders");`;
const copy = (more, from = {}, to = {}) => ({
  steps: {
    orders: {
      from: { connection: "dw", table: "Orders", ...from },
      to: { connection: "dw", table: "copied", ...to },
      ...more,
    },
  },
});
const IDS = "select string_agg(id::text, ',' order by id) from copied";

test.each([
  ["timestamptz", (id) => `'2024-06-05 00:00:00.00000${id}Z'`],
  ["timestamp", (id) => `'2024-06-05 00:00:0${id}.5'`],
  ["bigint", (id) => `${2n ** 53n + BigInt(id)}`],
])(
  "an increment by a %s loads each row once, through a switch and back and again",
  async (type, mark) => {
    const bot = await deployed(tables(type), copy({ watermark: "At" }));
    const arrive = async (id, hour = id) => {
      bot.sql(`insert into "Orders" values (${id}, 'JP', ${mark(id)})`);
      await bot.hour(hour);
      expect(bot.sql(IDS)).toBe(Array.from({ length: id }, (_, index) => index + 1).join());
    };
    await arrive(1);
    await bot.toFactory();
    await arrive(2);
    await bot.hour(3);
    await bot.toNative();
    await arrive(3, 4);
    await bot.toFactory();
    await arrive(4, 5);
    expect(bot.factory.rootRuns("p").map((run) => run.parameters.windowStartTime.slice(11, 13))).toEqual([
      "01",
      "02",
      "04",
    ]);
  },
  90_000,
);

test("a lookback in the factory reads a late row", async () => {
  const bot = await deployed(tables("timestamptz"), copy({ watermark: "At", lookback: "10m" }, {}, { key: ["id"] }));
  await bot.toFactory();
  bot.sql(`insert into "Orders" values (1, 'JP', '2024-06-05 00:10Z'), (2, 'JP', '2024-06-05 00:50Z')`);
  await bot.hour(1);
  bot.sql(`delete from copied; insert into "Orders" values (3, 'JP', '2024-06-05 00:45Z')`);
  await bot.hour(2);
  expect(bot.sql(IDS)).toBe("2,3");
}, 60_000);

test("a window in the factory replaces its own rows, and is counted as it is natively", async () => {
  const rows = `insert into "Orders" values (1, 'JP', '2024-06-05 00:59:59.999Z'), (2, 'JP', '2024-06-05 01:00Z'),
    (3, null, '2024-06-05 01:30Z'), (4, 'US', '2024-06-05 02:00Z'); insert into copied values (9, 'JP', '2024-06-05 01:01Z')`;
  const bot = await deployed(tables("timestamptz") + rows, copy({ countBy: "country" }, { windowBy: "At" }));
  await bot.hour(1);
  await bot.toFactory();
  await bot.hour(2);
  expect(bot.sql(IDS)).toBe("1,2,3");
  expect((await bot.last("p")).counts).toEqual({ JP: 1, "(none)": 1 });
}, 60_000);

test("an exported procedure is called for its window, and its count query answers", async () => {
  const sql = { connection: "dw", procedure: "load_sales", arguments: ["@windowStart", "@windowEnd"] };
  const query = "select country, count(*) from sales where sold_at >= @windowStart and sold_at < @windowEnd group by 1";
  const setup = `${readFileSync("examples/procedure-counts/setup.sql")} insert into raw_sales values (5, 'DE', '2024-06-05 00:30Z')`;
  const bot = await deployed(setup, { steps: { load: { sql, count: { connection: "dw", query } } } });
  await bot.toFactory();
  await bot.hour(1);
  expect(await bot.last("p")).toMatchObject({ status: "succeeded", counts: { DE: 1 } });
}, 60_000);

test("two steps can create the table of watermarks at once", async () => {
  const { url } = (await database()).connection;
  const text = stringify({
    connections: { dw: { type: "postgres", url } },
    pipelines: { p: copy({ watermark: "At" }) },
  });
  const [create] = exported(
    text,
    "p",
  ).definitions.pipelines[0].properties.activities[0].typeProperties.scripts[0].text.value.split("\ninsert");
  const slowly = () =>
    once(spawn("psql", [url, ...PSQL, `${create} select pg_sleep(1)`], { stdio: "ignore" }), "close");
  expect((await Promise.all([slowly(), slowly()])).map(([code]) => code)).toEqual([0, 0]);
});

test("an imported metadata-driven task copies whole tables, and changes from the control table's watermark", async () => {
  const { url } = (await database()).connection;
  const row = (id, table, loading) =>
    `(${id}, '{"schema":"public","table":"${table}"}', '{"fileName":"${table}.parquet","folderPath":"raw"}', 'Erp_TopLevel', '["Manual"]', '${JSON.stringify(loading)}', 0, true)`;
  const delta = {
    dataLoadingBehavior: "DeltaLoad",
    watermarkColumnName: "at",
    watermarkColumnType: "DateTime",
    watermarkColumnStartValue: "2024-06-01T00:00:00.000Z",
  };
  psql(
    url,
    `create schema dbo; create table dbo."MainControlTable" ("Id" int, "SourceObjectSettings" text, "SinkObjectSettings" text,
      "TopLevelPipelineName" text, "TriggerName" text, "DataLoadingBehaviorSettings" text, "TaskId" int, "CopyEnabled" bool);
    insert into dbo."MainControlTable" values ${row(1, "a", { dataLoadingBehavior: "FullLoad" })}, ${row(2, "b", delta)};
    create table a (at timestamp); insert into a values ('2024-05-01'), ('2024-06-01'), ('2024-06-02'); create table b as table a`,
  );
  const connections = { ErpDatabase: { type: "postgres", url }, ErpLake: { type: "local", root: "lake" } };
  const bot = await startBot({
    config: { ...imported(metadataDrivenTask("Erp")).file, connections },
    at: "2024-06-05T00:10:00Z",
  });
  const run = async () => {
    await bot.settleAfter(60_000);
    await order(bot, "run Erp_TopLevel");
    const [{ steps }] = await bot.windows("Erp_TopLevel last");
    return steps.map(({ name, rows, error }) => `${name} ${error ?? rows}`).sort();
  };
  expect(await run()).toEqual(["public.a 3", "public.b 1"]);
  psql(url, "insert into b values ('2024-06-03'), ('2024-06-04')");
  expect(await run()).toEqual(["public.a 3", "public.b 2"]);
  expect(bot.list("lake/raw").map((name) => name.replace(/-.*\./, "-*."))).toEqual([
    "a.parquet",
    "b-*.parquet",
    "b-*.parquet",
  ]);
}, 60_000);
