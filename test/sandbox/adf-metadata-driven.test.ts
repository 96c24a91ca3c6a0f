import { expect, test } from "vitest";
import { metadataDrivenScript } from "../../sandbox/adf/control-table.js";
import { metadataDrivenTask } from "../../sandbox/adf/metadata-driven-task.js";
import { scheduleTrigger } from "../../sandbox/adf/samples.js";
import { recoveryOf, START, sharedAdf } from "./adf-support.js";

const open = sharedAdf();

function task(options, behaviour = {}) {
  const control = metadataDrivenScript(options);
  const triggers = [scheduleTrigger("Night", ["Erp_TopLevel"], { startTime: START })];
  const adf = open({ ...metadataDrivenTask(), triggers, script: control.script, strictExpressions: true, behaviour });
  adf.pass();
  const [first] = adf.factory.rootRuns();
  const copied = () => {
    adf.factory.advance();
    return control.copies.splice(0);
  };
  return { ...adf, control, first, copied };
}

test.each([
  [{}, 3],
  [{ recoveryReachesChildren: false }, 60],
  [{ recovery: "rerun-all" }, 200],
  [{ recovery: "rerun-all", recoveryKeepsTrigger: false }, 0],
])("with 3 of 200 tables failing, a recovery under %j copies %i", async (behaviour, count) => {
  const tables = Array.from({ length: 200 }, (_, n) => `dbo.t${n}`);
  const failing = ["dbo.t150", "dbo.t77", "dbo.t3"];
  const { factory, control, first, copied, run } = task({ tables, failing, triggers: ["Night"] }, behaviour);
  expect(first.failed.map(({ userProperties }) => userProperties.Source)).toEqual(failing);
  expect([first.status, first.childRunIds.length, copied().length]).toEqual(["Failed", 20, 197]);
  control.failing.clear();
  expect(factory.truth(await run("Erp_TopLevel", recoveryOf(first.runId))).status).toBe("Succeeded");
  expect(copied()).toHaveLength(count);
});

test("a run sees the rows whose TriggerName holds its trigger's name as a substring", async () => {
  const tables = [
    { name: "dbo.a", triggers: ["Nightly"] },
    { name: "dbo.b", triggers: ["Manual"] },
    { name: "dbo.c", triggers: ["Night", "Manual"], enabled: false },
  ];
  const { copied, run } = task({ tables });
  expect(copied()).toMatchObject([{ table: "dbo.a" }]);
  await run("Erp_TopLevel");
  expect(copied()).toMatchObject([{ table: "dbo.b" }]);
});

test("a watermark moves only after its copy, and an old control row copies from the old mark", async () => {
  const tables = [{ name: "dbo.a", watermark: "1", newest: "5" }];
  const { control, first, copied, run, factory } = task({ tables, triggers: ["Night", "Manual"], failing: ["dbo.a"] });
  expect(control.tables.get("dbo.a").watermark).toBe("1");
  control.failing.clear();
  await run("Erp_TopLevel");
  expect([copied(), control.tables.get("dbo.a").watermark]).toMatchObject([[{ from: "1", to: "5" }], "5"]);
  const { ObjectsPerGroupToCopy } = factory.truth(first.childRunIds[1]).parameters;
  await run("Erp_BottomLevel", { parameters: { ObjectsPerGroupToCopy } });
  expect(copied()).toMatchObject([{ from: "1", to: "5" }]);
  const asText = await run("Erp_BottomLevel", {
    parameters: { ObjectsPerGroupToCopy: JSON.stringify(ObjectsPerGroupToCopy) },
  });
  expect(factory.truth(asText).failed).toMatchObject([{ error: { errorCode: "InvalidTemplate" } }]);
});
