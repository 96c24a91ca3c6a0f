import { readdirSync } from "node:fs";
import { expect, test } from "vitest";

const FOLDER = new URL("../../blocks/text/en/problems/", import.meta.url);

test("no two areas share a problem code, and every code is in kebab case", async () => {
  const areas = readdirSync(FOLDER).filter((name) => name !== "index.ts");
  const modules = await Promise.all(areas.map((name) => import(new URL(name, FOLDER).pathname)));
  const codes = modules.flatMap((module) =>
    Object.entries(module).flatMap(([name, explainers]) => (name.endsWith("Problems") ? Object.keys(explainers) : [])),
  );
  expect(codes.filter((code, index) => codes.indexOf(code) !== index)).toEqual([]);
  expect(codes.filter((code) => !/^[a-z0-9-]+$/.test(code))).toEqual([]);
});
