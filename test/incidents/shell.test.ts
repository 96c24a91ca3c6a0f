import { expect, test } from "vitest";
import { rowcall } from "../support/cli.js";
import { project } from "../support/project.js";
import { restoreWarehouse, upTo, warehouse } from "./support.js";

test("in a shell, the rerun of an outage waits for every pipeline, not only the first", async () => {
  const home = project();
  home.configure(warehouse(2));
  for (const name of ["t00", "t01"]) expect((await rowcall(home.folder, "run", name, "--yes")).code).toBe(1);
  restoreWarehouse(home, upTo(2));

  const { code, stdout } = await rowcall(home.folder, "rerun", "--incident", "1", "--yes", "--json");
  expect(code).toBe(0);
  expect(JSON.parse(stdout).windows).toMatchObject(Array(2).fill({ status: "succeeded", rows: 2 }));
}, 60_000);
