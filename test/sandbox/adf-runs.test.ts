import { describe, expect, test } from "vitest";
import { CONTRARY } from "../../sandbox/adf/behaviour.js";
import { activity, copy, executePipeline, expression, forEach, pipeline } from "../../sandbox/adf/samples.js";
import { HOUR, MINUTE, SECOND } from "../../src/model/clock.js";
import { failing, recoveryOf, sharedAdf } from "./adf-support.js";

const open = sharedAdf();
const statuses = (records) => records.map(({ activityName, status }) => `${activityName} ${status}`);
const names = (truths) => truths.map((each) => each.activity);

describe("activity graphs", () => {
  test("a run is queued, in progress and then finished as the clock moves", async () => {
    const parameters = { list: { type: "Array" }, key: { type: "SecureString" } };
    const { sdk, at, get, pass, activities } = open({ pipelines: [pipeline("P", [copy("A")], { parameters })] });
    const { runId } = await sdk.pipelines.createRun(...at, "P", { parameters: { list: ["x"], key: "k", typo: 1 } });
    expect(await get(runId)).toMatchObject({ status: "Queued", message: null, runEnd: null, runGroupId: runId });
    pass(5 * SECOND);
    expect(await activities(runId)).toMatchObject([{ status: "InProgress", output: null }]);
    pass(MINUTE);
    const run = await get(runId);
    expect(run).toMatchObject({ status: "Succeeded", durationInMs: 11_000, lastUpdated: run.runEnd });
    expect(run.parameters).toEqual({ list: '["x"]', key: "**********" });
    expect(await activities(runId)).toMatchObject([{ output: { rowsCopied: 100 }, error: { errorCode: "" } }]);
  });

  const onFailure = copy("Handler", { after: { A: "Failed" } });
  const onSuccess = copy("Next", { after: ["A"] });
  test.each([
    ["a failure branch only", [onFailure], "Succeeded"],
    ["a completion branch only", [copy("Always", { after: { A: "Completed" } })], "Succeeded"],
    ["success and failure branches", [onSuccess, onFailure], "Failed"],
    ["those and a skip branch", [onSuccess, onFailure, copy("Else", { after: { Next: "Skipped" } })], "Succeeded"],
  ])("the status after a failure with %s", async (_, rest, status) => {
    const { factory, run, get } = open({ pipelines: [pipeline("P", [...rest, copy("A")])], script: failing("A") });
    const runId = await run("P");
    expect((await get(runId)).status).toBe(status);
    expect(names(factory.truth(runId).failed)).toEqual(["A"]);
  });

  test("a retry leaves a record for each attempt, and no failure in the end", async () => {
    const { factory, run, activities } = open({
      pipelines: [pipeline("P", [copy("A", { policy: { retry: 2 } })])],
      script: ({ attempt }) => (attempt === 1 ? { error: "Deadlock." } : { rows: 7 }),
    });
    const runId = await run("P");
    expect(await activities(runId)).toMatchObject([
      { status: "Failed", retryAttempt: null, error: { errorCode: "2200" } },
      { status: "Succeeded", retryAttempt: 1, output: { rowsCopied: 7 } },
    ]);
    expect(factory.truth(runId)).toMatchObject({ status: "Succeeded", failed: [] });
  });

  test.each([
    [true, 31],
    [false, 11],
  ])("a ForEach (sequential: %s) goes through every item although one fails", async (sequential, seconds) => {
    const loop = forEach("Each", "@createArray('a', 'b', 'c')", [copy("A", { source: "dbo.@{item()}" })], {
      sequential,
    });
    const script = ({ item }) => (item === "a" ? { error: "Deadlock." } : undefined);
    const { run, get, activities } = open({ pipelines: [pipeline("P", [loop])], script });
    const runId = await run("P");
    const [, ...copies] = await activities(runId);
    expect(copies.map((each) => `${each.userProperties.Source} ${each.status}`)).toEqual([
      "dbo.a Failed",
      "dbo.b Succeeded",
      "dbo.c Succeeded",
    ]);
    expect(new Set(copies.map((each) => each.iterationHash)).size).toBe(3);
    expect((await get(runId)).durationInMs).toBe(seconds * SECOND);
  });

  test("variables, Until, Filter, If and Fail follow their expressions", async () => {
    const append = activity("Add", "AppendVariable", { variableName: "seen", value: "@length(variables('seen'))" });
    const stop = activity("Stop", "Fail", { errorCode: "42", message: "Kept @{activity('Odd').output.Value}" });
    const activities = [
      activity("Loop", "Until", {
        expression: expression("@equals(length(variables('seen')), 4)"),
        activities: [append],
      }),
      activity(
        "Odd",
        "Filter",
        { items: "@variables('seen')", condition: "@equals(mod(item(), 2), 1)" },
        { after: ["Loop"] },
      ),
      activity(
        "If",
        "IfCondition",
        { expression: "@false", ifTrueActivities: [copy("A")], ifFalseActivities: [stop] },
        { after: ["Odd"] },
      ),
    ];
    const variables = { seen: { type: "Array" } };
    const { factory, run } = open({ pipelines: [pipeline("P", activities, { variables })], strictExpressions: true });
    expect(factory.truth(await run("P")).failed).toMatchObject([{ error: { errorCode: "42", message: "Kept [1,3]" } }]);
  });

  test("an expression that cannot be evaluated stays as written, or fails the activity when strict", async () => {
    const pipelines = [pipeline("P", [copy("A", { source: "@pipeline().parameters.absent" })])];
    const lenient = open({ pipelines });
    expect(lenient.factory.truth(await lenient.run("P")).ran).toMatchObject([
      { status: "Succeeded", userProperties: { Source: "@pipeline().parameters.absent" } },
    ]);
    const strict = open({ pipelines, strictExpressions: true });
    expect(strict.factory.truth(await strict.run("P")).failed).toMatchObject([
      { error: { errorCode: "InvalidTemplate" } },
    ]);
  });

  test("inactive, skipped, secure and timed-out activities show as the behaviour says", async () => {
    const hung = copy("Hung", { after: ["Off"], policy: { timeout: "0.00:10:00", secureInput: true } });
    const pipelines = [pipeline("P", [copy("Off", { state: "Inactive" }), hung, copy("Last", { after: ["Hung"] })])];
    const script = () => ({ duration: Infinity });
    const likely = open({ pipelines, script });
    expect(await likely.activities(await likely.run("P"))).toMatchObject([
      { status: "TimedOut", durationInMs: 10 * MINUTE, input: { SecureInput: "**********" } },
    ]);
    const contrary = open({ pipelines, script, behaviour: CONTRARY });
    expect(statuses(await contrary.activities(await contrary.run("P"))).sort()).toEqual([
      "Hung Failed",
      "Last Skipped",
      "Off Inactive",
    ]);
  });

  test("runs past a pipeline's concurrency stay queued", async () => {
    const { factory, pass, runs } = open({ pipelines: [pipeline("P", [copy("A")], { concurrency: 1 })] });
    for (let n = 0; n < 3; n++) factory.run("P");
    pass(15 * SECOND);
    expect((await runs()).map(({ status }) => status)).toEqual(["Succeeded", "InProgress", "Queued"]);
  });
});

describe("child pipelines", () => {
  const family = (wait) => [
    pipeline("Parent", [executePipeline("Call", "Child", { wait })]),
    pipeline("Child", [forEach("Each", "@range(0, 1)", [copy("A")])]),
  ];

  test("an awaited child's error reaches the parent inside a wrapper for each level", async () => {
    const { run, runs } = open({ pipelines: family(true), script: failing("A") });
    const runId = await run("Parent");
    const [parent, child] = await runs();
    expect(parent.message).toMatch(
      /^Operation on target Call failed: Operation on target Each failed: .*Inner activity name: A, .*ErrorCode=SqlOperationFailed.*Deadlock/,
    );
    expect(child.invokedBy).toMatchObject({ invokedByType: "PipelineActivity", pipelineRunId: runId });
  });

  test("the parent succeeds although a child that it did not await fails", async () => {
    const { factory, run } = open({ pipelines: family(false), script: failing("A") });
    expect(factory.truth(await run("Parent"))).toMatchObject({
      status: "Succeeded",
      failed: [{ pipeline: "Child", activity: "A" }],
    });
  });

  test.each([
    [true, "Cancelled"],
    [false, "InProgress"],
  ])("cancelling (recursive: %s) leaves the child %s", async (isRecursive, childStatus) => {
    const { sdk, at, run, get, runs, pass } = open({ pipelines: family(true), script: () => ({ duration: 5 * HOUR }) });
    const runId = await run("Parent");
    await sdk.pipelineRuns.cancel(...at, runId, { isRecursive });
    expect((await get(runId)).status).toBe("Canceling");
    pass(MINUTE);
    expect((await runs()).map(({ status }) => status)).toEqual(["Cancelled", childStatus]);
    await expect(sdk.pipelineRuns.cancel(...at, runId)).rejects.toMatchObject({ statusCode: 400 });
  });
});

describe("recovery", () => {
  const pipelines = [pipeline("P", [copy("A"), copy("B", { after: ["A"] }), copy("C", { after: { B: "Completed" } })])];

  test.each([
    ["reused-marked", ["B", "C"], ["Succeeded Reused"]],
    ["reused-unmarked", ["B", "C"], ["Succeeded None"]],
    ["skipped-records", ["B", "C"], ["Skipped None"]],
    ["no-records", ["B", "C"], []],
    ["rerun-all", ["A", "B", "C"], ["Succeeded None"]],
  ] as const)("%s runs %j", async (recovery, ran, recordsOfA) => {
    const { factory, run, activities } = open({ pipelines, script: failing("B"), behaviour: { recovery } });
    const first = await run("P");
    factory.setScript(failing());
    const second = await run("P", recoveryOf(first));
    expect(names(factory.truth(second).ran)).toEqual(ran);
    const records = (await activities(second)).filter(({ activityName }) => activityName === "A");
    expect(records.map((each) => `${each.status} ${each.recoveryStatus}`)).toEqual(recordsOfA);
  });

  test("the older run stops being the latest without being updated", async () => {
    const { factory, run, get } = open({ pipelines });
    const first = await run("P");
    const before = await get(first);
    const second = await run("P", { ...recoveryOf(first), startActivityName: "C" });
    expect(await get(first)).toEqual({ ...before, isLatest: false });
    expect(await get(second)).toMatchObject({ isLatest: true, runGroupId: first });
    expect(names(factory.truth(second).ran)).toEqual(["C"]);
  });

  test.each([
    ["same-run", 1],
    ["new-run", 2],
    ["conflict", 1],
  ] as const)("a repeated request id under %s makes %i", async (repeatedRequestId, count) => {
    const { factory, run } = open({ pipelines, behaviour: { repeatedRequestId } });
    const options = { requestOptions: { customHeaders: { "x-ms-client-request-id": "chosen" } } };
    expect(await run("P", options)).toBe("chosen");
    const again = await run("P", options).catch(({ statusCode }) => statusCode);
    expect(again === 409).toBe(repeatedRequestId === "conflict");
    expect(factory.rootRuns()).toHaveLength(count);
  });
});
