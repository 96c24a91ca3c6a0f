import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../src/commands/all.js";
import { loadConfig } from "../src/config/load.js";
import { project } from "./support/project.js";

const PAGES = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : []))];
const read = (page) => readFileSync(page, "utf8");

const examples = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^ *```yaml\n(.*?)^ *```/gms)].map(([, text], index) => [
    `${page}, example ${index + 1}`,
    text,
  ]),
);

/** A value of the kind that a variable's name suggests. */
function valueFor(name) {
  const kinds = [
    [/BOT_TOKEN/, "xoxb-example"],
    [/APP_TOKEN/, "xapp-example"],
    [/MSSQL|SQL_URL/, "mssql://rowcall:example@db.example/app"],
    [/(DW|DB|PG|POSTGRES|DATABASE|STATE|ERP|SHOP)\w*_URL/, "postgres://db.example/app"],
    [/URL|ENDPOINT|HOST|WEBHOOK/, "https://service.example/path"],
    [/DROP|CONNECTION/, "AccountName=example;AccountKey=ZXhhbXBsZQ=="],
  ];
  return kinds.find(([pattern]) => pattern.test(name))?.[1] ?? "example";
}

test.each(examples)("%s is a valid configuration", (_name, text) => {
  const variables = Object.fromEntries([...text.matchAll(/\$\{(\w+)\}/g)].map(([, name]) => [name, valueFor(name)]));
  const file = project({ "rowcall.yml": text }).path("rowcall.yml");
  expect(() => loadConfig({ file, variables })).not.toThrow();
});

const anchorsOf = (page) =>
  [...read(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test.each(PAGES)("the links in %s lead somewhere", (page) => {
  const links = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("the README lists every page, and the reference every command", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
  expect(COMMANDS.map(({ name }) => name).filter((name) => !read("docs/commands.md").includes(`\`${name}`))).toEqual(
    [],
  );
});
