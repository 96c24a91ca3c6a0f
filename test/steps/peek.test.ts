import { expect, test } from "vitest";
import { rowcall } from "../support/cli.js";
import { copyStep, daily, documents, LOCAL, project } from "../support/project.js";
import { CONNECTIONS, sqlite, TO_FILES } from "./support.js";

function home() {
  const made = project({ "data/users.jsonl": documents({ "2019-12-01": { JP: 3 }, "2019-12-02": { US: 3 } }) });
  sqlite(
    made.path("erp.db"),
    "create table a (id text); create table b (id text); insert into b values ('007'), (null)",
  );
  const erp = { tables: "*", each: { from: { connection: "erp" }, to: TO_FILES } };
  made.configure({
    connections: { ...LOCAL, ...CONNECTIONS },
    pipelines: { users: daily({ users: copyStep("users") }), erp },
  });
  return made;
}

test("peek shows a window's first rows and writes nothing", async () => {
  const { folder, list } = home();
  const before = list(".");
  const { stdout, code } = await rowcall(folder, "peek", "2019-12-02", "users", "--limit", "2");
  expect([code, stdout.match(/2019-12-0\d-\w\w-\d/g)]).toEqual([0, ["2019-12-02-US-0", "2019-12-02-US-1"]]);
  expect(list(".")).toEqual(before);
});

test("peek asks which table, and shows the one that is named", async () => {
  const { folder } = home();
  expect(await rowcall(folder, "peek", "erp")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--step: a, b"),
  });
  expect(JSON.parse((await rowcall(folder, "peek", "erp", "b", "--json")).stdout)).toMatchObject({
    step: "b",
    rows: [["007"], [null]],
  });
});
