import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { sdkClient } from "../../sandbox/adf/client.js";
import { startReplay } from "../../sandbox/adf/replay.js";
import { copy, dailyCosmosToLake, pipeline, reference, scheduleTrigger } from "../../sandbox/adf/samples.js";
import { Timeline } from "../../sandbox/adf/timeline.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/model/clock.js";
import { START, sharedAdf, T0 } from "./adf-support.js";

const open = sharedAdf();
const pipelines = [pipeline("P", [copy("A")]), pipeline("Q", [copy("A")])];

async function all(list) {
  const items = [];
  for await (const item of list) items.push(item);
  return items;
}

describe("queries", () => {
  test("pages hold 100 records, and an empty one can carry a token", async () => {
    const { factory, sdk, at, range } = open({ pipelines });
    const started = Array.from({ length: 101 }, () => factory.run("P"));
    factory.faults.emptyPages = true;
    const pages = [];
    do {
      const continuationToken = pages.at(-1)?.continuationToken;
      pages.push(await sdk.pipelineRuns.queryByFactory(...at, { ...range(), continuationToken }));
    } while (pages.at(-1).continuationToken);
    expect(pages.map(({ value }) => value.length)).toEqual([0, 100, 0, 1]);
    expect(pages.flatMap(({ value }) => value.map(({ runId }) => runId))).toEqual(started);
    expect(factory.meter).toMatchObject({ billedRecords: 101, monitoringQueries: 4, peakQueriesPerMinute: 4 });
  });

  test("filters and sorting apply", async () => {
    const { sdk, at, range, run } = open({ pipelines });
    const [first, , third] = [await run("P"), await run("Q"), await run("P")];
    const { value } = await sdk.pipelineRuns.queryByFactory(...at, {
      ...range(),
      filters: [{ operand: "PipelineName", operator: "NotIn", values: ["Q"] }],
      orderBy: [{ orderBy: "RunStart", order: "DESC" }],
    });
    expect(value.map(({ runId }) => runId)).toEqual([third, first]);
  });

  test("a late change is missing from queries, and then appears with its old time", async () => {
    const { factory, pass, get, runs } = open({ pipelines });
    factory.faults.lateBy = MINUTE;
    const runId = factory.run("P");
    pass(30 * SECOND);
    expect([await runs(), (await get(runId)).status]).toEqual([[], "Succeeded"]);
    pass(35 * SECOND);
    expect(await runs()).toMatchObject([{ status: "InProgress" }]);
    pass(10 * SECOND);
    expect([await runs(MINUTE), await runs(2 * MINUTE)]).toMatchObject([[], [{ status: "Succeeded" }]]);
  });

  test.each([
    [false, 0],
    [true, 1],
  ])("a long run (refreshed: %s) shows %i times in a recent range", async (refreshesLongRuns, count) => {
    const { run, runs } = open({ pipelines, script: () => ({ duration: 2 * HOUR }), behaviour: { refreshesLongRuns } });
    await run("P");
    expect(await runs(10 * MINUTE)).toHaveLength(count);
  });

  test("history lasts 45 days", async () => {
    const triggers = [scheduleTrigger("T", ["P"], { startTime: "2024-01-01T12:00:00Z" })];
    const { factory, get, runs } = open({ pipelines, triggers, since: T0 - 60 * DAY });
    expect([factory.rootRuns().length, (await runs()).length]).toEqual([60, 45]);
    await expect(get(factory.rootRuns()[0].runId)).rejects.toMatchObject({ statusCode: 404 });
  });

  test("factories on one server keep their runs apart", async () => {
    const [one, two] = [open({ pipelines, name: "one" }), open({ pipelines, name: "two" })];
    await one.run("P");
    expect([(await one.runs()).length, (await two.runs()).length]).toEqual([1, 0]);
    expect((await all(one.sdk.factories.list())).map(({ name }) => name)).toEqual(
      expect.arrayContaining(["one", "two"]),
    );
  });
});

describe("faults", () => {
  test.each([
    [{ answer: 504, afterEffect: true }, 1],
    [{ answer: "drop", afterEffect: true }, 1],
    [{ answer: 500 }, 0],
  ] as const)("createRun spoilt by %j starts %i runs", async (fault, count) => {
    const { factory, run } = open({ pipelines });
    factory.faults.next({ operation: "pipelines.createRun", ...fault });
    await expect(run("P")).rejects.toMatchObject({ name: "RestError" });
    expect(factory.rootRuns()).toHaveLength(count);
    await run("P");
  });

  test.each([
    [{ expiredToken: true }, 401, "ExpiredAuthenticationToken"],
    [{ outage: true }, 503, "ServiceUnavailable"],
    [{ queryLimit: 0 }, 429, "TooManyPipelineRunQueryRequests"],
    [{ granted: ["*/read"] }, 403, "AuthorizationFailed"],
  ])("%j answers %i", async (faults, statusCode, code) => {
    const { factory, runs } = open({ pipelines });
    Object.assign(factory.faults, faults);
    await expect(runs()).rejects.toMatchObject({ statusCode, code });
  });

  test("a request that hangs after its effect has started the run", async () => {
    const { factory, run } = open({ pipelines });
    const caller = new AbortController();
    factory.faults.next({ answer: "hang", afterEffect: true, onStrike: () => caller.abort() });
    await expect(run("P", { abortSignal: caller.signal })).rejects.toMatchObject({ name: "AbortError" });
    expect(factory.rootRuns()).toHaveLength(1);
  });

  test("queries past the limit are told how long to wait", async () => {
    const { factory, runs, pass } = open();
    factory.faults.queryLimit = 1;
    await runs();
    pass(20 * SECOND);
    expect(await runs().catch(({ response }) => response.headers.get("retry-after"))).toBe("40");
    pass(40 * SECOND);
    expect(await runs()).toEqual([]);
  });

  test("a denial names the action, and so does the list of permissions", async () => {
    const { factory, run, runs } = open({ pipelines });
    const action = "Microsoft.DataFactory/factories/pipelines/createrun/action";
    factory.faults.denied = ["pipelines/createrun/action"];
    await expect(run("P")).rejects.toThrow(`perform action '${action}'`);
    expect(await runs()).toEqual([]);
    const path = `${factory.world.id}/providers/Microsoft.Authorization/permissions?api-version=2022-04-01`;
    expect(await (await fetch(factory.config.endpoint + path)).json()).toMatchObject({
      value: [{ notActions: [action] }],
    });
  });

  test("copies through a self-hosted runtime fail while it is offline", async () => {
    const daily = dailyCosmosToLake({ startTime: START });
    const connectVia = { referenceName: "OnPrem", type: "IntegrationRuntimeReference" };
    const linkedServices = [{ name: "App", properties: { type: "CosmosDb", connectVia } }];
    const { factory, sdk, at, run, get } = open({ ...daily, linkedServices, selfHosted: ["OnPrem"] });
    factory.setRuntime("OnPrem", "Offline");
    expect(await all(sdk.integrationRuntimes.listByFactory(...at))).toMatchObject([
      {},
      { properties: { type: "SelfHosted" } },
    ]);
    expect((await sdk.integrationRuntimes.getStatus(...at, "OnPrem")).properties.state).toBe("Offline");
    expect((await get(await run("DailyUsers"))).message).toContain("'OnPrem' is offline");
  });
});

describe("definitions", () => {
  test("lists are paged and each definition counts as a read", async () => {
    const { factory, sdk, at } = open({ pipelines: Array.from({ length: 120 }, (_, n) => pipeline(`P${n}`, [])) });
    expect(await all(sdk.pipelines.listByFactory(...at))).toHaveLength(120);
    expect(factory.meter).toMatchObject({ entityReads: 120, calls: { "pipelines.listByFactory": 3 } });
  });

  test("what is deployed must refer to what exists, and then runs", async () => {
    const { factory, sdk, at, run } = open();
    const table = { properties: { type: "AzureSqlTable", linkedServiceName: reference("LinkedService", "Db") } };
    await expect(sdk.datasets.createOrUpdate(...at, "Table", table)).rejects.toThrow("invalid reference 'Db'");
    await sdk.linkedServices.createOrUpdate(...at, "Db", {
      properties: { type: "AzureSqlDatabase", connectionString: "x" },
    });
    await sdk.datasets.createOrUpdate(...at, "Table", table);
    await expect(sdk.linkedServices.delete(...at, "Db")).rejects.toThrow("referenced by Table");
    await sdk.pipelines.createOrUpdate(...at, "P", {
      activities: [{ name: "Nap", type: "Wait", waitTimeInSeconds: 5 }],
    });
    expect(factory.truth(await run("P")).ran).toMatchObject([{ activity: "Nap", input: { waitTimeInSeconds: 5 } }]);
  });

  test("a write with a stale ETag is refused", async () => {
    const { sdk, at } = open({ pipelines });
    const { etag } = await sdk.pipelines.get(...at, "P");
    await sdk.pipelines.createOrUpdate(...at, "P", { activities: [] }, { ifMatch: etag });
    await expect(sdk.pipelines.createOrUpdate(...at, "P", {}, { ifMatch: etag })).rejects.toMatchObject({
      statusCode: 412,
    });
  });

  test("a new trigger is stopped, and cannot be changed once started", async () => {
    const { sdk, at } = open({ pipelines });
    const pipeline = { pipelineReference: reference("Pipeline", "P") };
    const properties = {
      type: "TumblingWindowTrigger",
      pipeline,
      frequency: "Hour",
      interval: 1,
      maxConcurrency: 1,
      startTime: new Date(T0),
    };
    const put = (more = {}) => sdk.triggers.createOrUpdate(...at, "T", { properties: { ...properties, ...more } });
    expect((await put()).properties.runtimeState).toBe("Stopped");
    await expect(put({ interval: 2 })).rejects.toThrow("cannot be changed");
    await sdk.triggers.beginStartAndWait(...at, "T");
    await expect(put()).rejects.toMatchObject({ code: "TriggerEnabledCannotUpdate" });
  });
});

test("a replay gives recorded answers in order and repeats the last", async () => {
  const recorded = (status) => ({
    time: null,
    method: "GET",
    path: "/pipelineruns/1?api-version=2018-06-01",
    status: 200,
    responseBody: { status },
  });
  const replay = await startReplay([recorded("Queued"), recorded("Failed")]);
  onTestFinished(() => replay.close());
  const sdk = sdkClient({ endpoint: replay.url, subscription: "s" });
  const status = async (runId) => (await sdk.pipelineRuns.get("data", "any", runId)).status;
  expect([await status("1"), await status("1"), await status("1")]).toEqual(["Queued", "Failed", "Failed"]);
  await expect(status("2")).rejects.toMatchObject({ statusCode: 404 });
  expect(replay.unmatched).toEqual(["GET /pipelineruns/2"]);
});

test("events happen in order of time, and ties in the order they were set", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(20), { maxLength: 60 }), (times) => {
      const timeline = new Timeline(0);
      const happened = [];
      for (const [index, time] of times.entries()) timeline.at(time, () => happened.push([index, timeline.now]));
      timeline.runUntil(15);
      expect(happened).toEqual([...times.entries()].filter(([, time]) => time <= 15).sort((a, b) => a[1] - b[1]));
    }),
  );
});
