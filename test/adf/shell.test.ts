import { expect, onTestFinished, test } from "vitest";
import { copy, pipeline, scheduleTrigger } from "../../sandbox/adf/samples.js";
import { startAdf } from "../../sandbox/adf/server.js";
import { HOUR, systemClock } from "../../src/model/clock.js";
import { rowcall } from "../support/cli.js";
import { project } from "../support/project.js";
import { TIMEOUT } from "./support.js";

test("with no server, commands reach the factory, wait for their runs and exit by how they went", async () => {
  const adf = await startAdf({ clock: systemClock });
  onTestFinished(() => adf.close());
  let error = TIMEOUT;
  const factory = adf.addFactory({
    pipelines: [pipeline("Load", [copy("A")])],
    triggers: [scheduleTrigger("Nightly", ["Load"], { startTime: new Date(Date.now() + HOUR).toISOString() })],
    script: () => ({ error, duration: 10 }),
  });
  const { folder, configure } = project();
  configure({ factories: { prod: { ...factory.config, poll: "1s" } } });

  expect(await rowcall(folder, "run", "Load", "--yes")).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("timed out"),
  });
  error = undefined;
  const repaired = await rowcall(folder, "rerun", "--json");
  expect([repaired.code, JSON.parse(repaired.stdout).windows]).toMatchObject([0, [{ status: "succeeded", rows: 100 }]]);
  expect(factory.rootRuns()).toHaveLength(2);

  expect((await rowcall(folder, "pause", "Load")).code).toBe(0);
  factory.faults.denied = ["triggers/start/action"];
  expect(await rowcall(folder, "resume", "Load")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("triggers/start/action"),
  });
  expect((await rowcall(folder, "status")).stdout).toMatch(/Load \(paused\)[\s\S]*prod polled/);
}, 120_000);
