import { expect, test } from "vitest";
import { fileKey } from "../../src/config/places.js";

test("letter case tells files apart in Azure, but not in a folder", () => {
  const folder = { name: "disk", type: "local", root: "/data" };
  const lake = { name: "lake", type: "adls", url: "https://acct.dfs.core.windows.net/files" };
  expect(fileKey(folder, "Out\\\u00c9.csv")).toBe(fileKey({ ...folder, root: "/data/out" }, "./e\u0301.csv"));
  expect(fileKey(lake, "A.csv")).not.toBe(fileKey(lake, "a.csv"));
});
