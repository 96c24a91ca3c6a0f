import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { gunzipSync } from "node:zlib";
import { stringify } from "yaml";
import { scratchFolder } from "./scratch.js";

/** A scratch folder with a `rowcall.yml` in it, as a user would have. */
export function project(files = {}) {
  const folder = scratchFolder();
  const path = (name) => join(folder, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    folder,
    path,
    write,
    configure: (config) => write("rowcall.yml", stringify(config, { aliasDuplicateObjects: false })),
    /** The text of a file, unzipped if its name says so. */
    read: (name) => String(name.endsWith(".gz") ? gunzipSync(readFileSync(path(name))) : readFileSync(path(name))),
    /** Every file under a folder, hidden ones too. */
    list: (name) =>
      existsSync(path(name))
        ? readdirSync(path(name), { recursive: true, withFileTypes: true })
            .filter((entry) => entry.isFile())
            .map((entry) => relative(path(name), join(entry.parentPath, entry.name)))
            .sort()
        : [],
  };
}

/** JSON lines: for each day, so many documents for each country. */
export function documents(days) {
  const lines = Object.entries(days).flatMap(([day, counts]) =>
    Object.entries(counts).flatMap(([country, rows]) =>
      Array.from({ length: rows }, (_, row) =>
        JSON.stringify({ id: `${day}-${country}-${row}`, country, at: `${day}T12:00:00Z` }),
      ),
    ),
  );
  return lines.map((line) => `${line}\n`).join("");
}

export const LOCAL = { data: { type: "local", root: "data" }, lake: { type: "local", root: "lake" } };

/** A step that copies a window of `data/NAME.jsonl` to `lake/NAME/DAY.json.gz`. */
export function copyStep(name, extra = {}) {
  return {
    from: { connection: "data", path: `${name}.jsonl`, windowBy: "at" },
    to: { connection: "lake", path: `${name}/@{window('yyyy-MM-dd')}.json.gz` },
    ...extra,
  };
}

/** A daily pipeline from 1 December 2019 that counts by country. */
export function daily(steps, extra = {}) {
  return { schedule: { every: "1d", start: "2019-12-01" }, countBy: "country", steps, ...extra };
}
