import { describe, expect, test } from "vitest";
import { CONTRARY, LIKELY } from "../../sandbox/adf/behaviour.js";
import { nextOccurrence } from "../../sandbox/adf/recurrence.js";
import {
  copy,
  dailyCosmosToLake,
  pipeline,
  reference,
  scheduleTrigger,
  tumblingTrigger,
  WINDOW_PARAMETERS,
} from "../../sandbox/adf/samples.js";
import { DAY, HOUR, MINUTE, toIso } from "../../src/model/clock.js";
import { failing, recoveryOf, START, sharedAdf, T0 } from "./adf-support.js";

const open = sharedAdf();
const pipelines = ["Load", "Merge"].map((name) => pipeline(name, [copy(name)], { parameters: WINDOW_PARAMETERS }));
const hourly = (name, target, more = {}) => tumblingTrigger(name, target, { startTime: START, interval: 1, ...more });
const statuses = (records) => records.map(({ status }) => status);

describe("tumbling triggers", () => {
  test.each([
    [LIKELY, "06/05/2024 00:00:00"],
    [CONTRARY, "6/5/2024 12:00:00 AM"],
  ])("a window fires at its end, with its bounds bound to the pipeline (%#)", async (behaviour, windowStartTime) => {
    const files = [];
    const script = ({ datasets }) => void files.push(datasets[1].parameters);
    const { pass, runs, triggerRuns } = open({ ...dailyCosmosToLake({ startTime: START }), behaviour, script });
    pass(DAY - 1);
    expect(await triggerRuns()).toEqual([]);
    pass(MINUTE);
    const [[run], [fired]] = [await runs(), await triggerRuns()];
    expect(fired).toMatchObject({
      status: "Succeeded",
      properties: { windowStartTime },
      triggeredPipelines: { DailyUsers: run.runId },
    });
    expect(run.parameters).toEqual({ windowStartTime: START, windowEndTime: "2024-06-06T00:00:00Z" });
    expect(run.invokedBy.id === fired.triggerRunId).toBe(behaviour === LIKELY);
    expect(files).toEqual([{ year: "2024", month: "06", day: "05" }]);
  });

  test.each([
    [LIKELY, [HOUR], 1],
    [CONTRARY, [HOUR, HOUR / 2], 0],
  ])(
    "the last window, and finding a window by its last change, follow the behaviour (%#)",
    async (behaviour, lengths, found) => {
      const triggers = [hourly("T", "Load", { endTime: toIso(T0 + 1.5 * HOUR) })];
      const { factory, pass, triggerRuns } = open({
        pipelines,
        triggers,
        behaviour,
        script: () => ({ duration: HOUR }),
      });
      pass(2 * HOUR + MINUTE);
      expect(factory.windows("T").map(({ start, end }) => end - start)).toEqual(lengths);
      expect(await triggerRuns(5 * MINUTE)).toHaveLength(found);
    },
  );

  test("past windows run oldest first, within maxConcurrency", async () => {
    const triggers = [hourly("T", "Load", { startTime: toIso(T0 - 3 * HOUR), maxConcurrency: 1 })];
    const { pass, triggerRuns } = open({ pipelines, triggers });
    pass(15_000);
    expect(statuses(await triggerRuns())).toEqual(["Succeeded", "Running", "Waiting"]);
  });

  const dependsOn = [
    { type: "TumblingWindowTriggerDependencyReference", referenceTrigger: reference("Trigger", "First") },
  ];
  function blocked(behaviour = {}) {
    const once = { endTime: toIso(T0 + HOUR) };
    const triggers = [hourly("First", "Load", once), hourly("Second", "Merge", { ...once, dependsOn })];
    const adf = open({ pipelines, triggers, script: failing("Load"), behaviour });
    adf.pass(2 * HOUR);
    adf.factory.setScript(failing());
    const [[first], [second]] = [adf.factory.windows("First"), adf.factory.windows("Second")];
    expect([first.status, second.status]).toEqual(["Failed", "WaitingOnDependency"]);
    return { ...adf, first: first.triggerRunId, second: second.triggerRunId };
  }

  test("rerunning a failed window adds a record to its group and releases its dependant", async () => {
    const { sdk, at, pass, triggerRuns, first } = blocked();
    await sdk.triggerRuns.rerun(...at, "First", first);
    pass();
    expect(await triggerRuns()).toMatchObject([
      { status: "Failed" },
      { triggerName: "Second", status: "Succeeded" },
      { status: "Succeeded", groupId: first },
    ]);
  });

  test.each([
    [false, "WaitingOnDependency"],
    [true, "Succeeded"],
  ])("after a recovery run (repairs the window: %s) the dependant is %s", async (recoveryRepairsWindow, status) => {
    const { factory, run } = blocked({ recoveryRepairsWindow });
    await run("Load", recoveryOf(factory.rootRuns("Load")[0].runId));
    expect(statuses(factory.windows("Second"))).toEqual([status]);
  });

  test("only a waiting window can be cancelled, and a stopped trigger refuses a rerun", async () => {
    const { factory, sdk, at, first, second } = blocked();
    await expect(sdk.triggerRuns.cancel(...at, "First", first)).rejects.toMatchObject({ code: "BadRequest" });
    await sdk.triggerRuns.cancel(...at, "Second", second);
    expect(statuses(factory.windows("Second"))).toEqual(["Cancelled"]);
    await sdk.triggers.beginStopAndWait(...at, "First");
    await expect(sdk.triggerRuns.rerun(...at, "First", first)).rejects.toMatchObject({ statusCode: 400 });
  });

  test("a window gives up on its dependency after seven days", () => {
    const { factory, pass } = blocked();
    pass(7 * DAY);
    expect(statuses(factory.windows("Second"))).toEqual(["Failed"]);
  });

  test("a failed window holds back the next when the trigger depends on itself", () => {
    const self = [{ type: "SelfDependencyTumblingWindowTriggerReference", offset: "-01:00:00" }];
    const script = ({ parameters }) => (parameters.windowStartTime === toIso(T0 + HOUR) ? { error: "No." } : undefined);
    const { factory, pass } = open({ pipelines, triggers: [hourly("T", "Load", { dependsOn: self })], script });
    pass(3.5 * HOUR);
    expect(statuses(factory.windows("T"))).toEqual(["Succeeded", "Failed", "WaitingOnDependency"]);
  });

  test.each([
    ["same-trigger-run", ["Succeeded"]],
    ["new-trigger-run", ["Failed", "Succeeded"]],
  ] as const)("a retry policy runs the pipeline again (%s)", async (windowRetries, expected) => {
    let attempts = 0;
    const { pass, runs, triggerRuns } = open({
      pipelines,
      triggers: [hourly("T", "Load", { retryPolicy: { count: 3 } })],
      script: () => (attempts++ === 0 ? { error: "No." } : undefined),
      behaviour: { windowRetries },
    });
    pass(1.5 * HOUR);
    expect(statuses(await runs())).toEqual(["Failed", "Succeeded"]);
    expect(statuses(await triggerRuns())).toEqual(expected);
  });

  test.each([
    [true, 4],
    [false, 2],
  ])("a restarted trigger (catches up: %s) has %i windows", async (catchesUpAfterStop, count) => {
    const { factory, sdk, at, pass } = open({
      pipelines,
      triggers: [hourly("T", "Load")],
      behaviour: { catchesUpAfterStop },
    });
    pass(1.5 * HOUR);
    await sdk.triggers.beginStopAndWait(...at, "T");
    pass(2 * HOUR);
    expect((await sdk.triggers.get(...at, "T")).properties.runtimeState).toBe("Stopped");
    await sdk.triggers.beginStartAndWait(...at, "T");
    pass();
    expect(factory.windows("T")).toHaveLength(count);
  });
});

describe("schedule triggers", () => {
  test("one trigger run starts every pipeline, and succeeds whatever they do", async () => {
    const parameters = { windowEndTime: "@trigger().scheduledTime" };
    const triggers = [scheduleTrigger("T", ["Load", "Merge"], { startTime: "2024-01-01T00:30:00Z", parameters })];
    const { factory, pass, triggerRuns } = open({ pipelines, triggers, script: failing("Load") });
    pass();
    expect(await triggerRuns()).toMatchObject([
      { status: "Succeeded", properties: { ScheduleTime: "06/05/2024 00:30:00" } },
    ]);
    expect(factory.rootRuns()).toMatchObject([
      { status: "Failed", parameters: { windowEndTime: "2024-06-05T00:30:00Z" } },
      { status: "Succeeded" },
    ]);
  });

  test.each([
    [{ frequency: "Minute", interval: 15 }, "2024-06-05T00:10:00Z"],
    [
      { frequency: "Day", timeZone: "Tokyo Standard Time", schedule: { hours: [3], minutes: [0] } },
      "2024-06-05T18:00:00Z",
    ],
    [{ frequency: "Week", schedule: { weekDays: ["Monday", "Friday"] } }, "2024-06-07T06:10:00Z"],
    [{ frequency: "Month", schedule: { monthDays: [-1] } }, "2024-06-30T06:10:00Z"],
    [
      { frequency: "Month", schedule: { monthlyOccurrences: [{ day: "Tuesday", occurrence: 2 }] } },
      "2024-06-11T06:10:00Z",
    ],
    [{ frequency: "Day", endTime: "2024-06-01T00:00:00Z" }, undefined],
  ] as const)("%j next fires at %s", (recurrence, next) => {
    expect(nextOccurrence({ startTime: "2024-01-01T06:10:00", ...recurrence }, T0)).toBe(next && Date.parse(next));
  });
});
