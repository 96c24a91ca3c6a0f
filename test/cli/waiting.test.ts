import { expect, onTestFinished, test, vi } from "vitest";
import { copy, pipeline } from "../../sandbox/adf/samples.js";
import { startAdf } from "../../sandbox/adf/server.js";
import { serveOnLoopback } from "../../sandbox/serve-on-loopback.js";
import { systemClock } from "../../src/model/clock.js";
import { rowcall, spawnRowcall } from "../support/cli.js";
import { daily, project } from "../support/project.js";

test("a command says why it waits, and after Ctrl-C the next one finishes its work", async () => {
  let status = 429;
  const server = await serveOnLoopback(async (_request, response) => void response.writeHead(status).end());
  onTestFinished(() => server.stop());
  const { folder, configure } = project();
  const steps = { call: { http: { url: server.origin, method: "GET" } } };
  configure({ pipelines: { users: daily(steps, { countBy: undefined, retry: { count: 9, wait: "3s" } }) } });

  const first = spawnRowcall(folder, ["run", "users", "--yes"]);
  await vi.waitFor(() => expect(first.output.stderr).toMatch(/Waiting to try again.*429/s), { timeout: 60_000 });
  first.child.kill("SIGINT");
  expect((await first.ended).code).toBe(130);

  status = 200;
  const { code, stdout } = await rowcall(folder, "rerun", "users", "last", "--json");
  expect([code, JSON.parse(stdout).windows]).toMatchObject([0, [{ status: "succeeded" }]]);
}, 120_000);

test("with no server, a factory that cannot be seen is said at once, and a run is refused instead of left waiting", async () => {
  const adf = await startAdf({ clock: systemClock });
  onTestFinished(() => adf.close());
  const factory = adf.addFactory({ pipelines: [pipeline("Load", [copy("A")])] });
  const { folder, configure } = project();
  configure({ factories: { prod: { ...factory.config, poll: "1s" } } });
  expect((await rowcall(folder, "status")).stdout).toContain("no trouble");

  factory.faults.outage = true;
  expect(await rowcall(folder, "status")).toMatchObject({ stdout: expect.stringMatching(/^⚠️.*503/s), stderr: "" });
  expect(await rowcall(folder, "run", "Load", "--yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("503"),
  });

  factory.faults.outage = false;
  expect((await rowcall(folder, "status")).stdout).not.toContain("Rowcall needs attention");
  expect(factory.rootRuns()).toEqual([]);
}, 120_000);
