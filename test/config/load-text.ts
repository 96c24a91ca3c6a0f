import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ConfigError, loadConfig } from "../../src/config/load.js";
import { scratchFolder } from "../support/scratch.js";

export function load(text, { env = undefined, variables = {}, dotenv = undefined } = {}) {
  const folder = scratchFolder();
  const file = join(folder, "rowcall.yml");
  writeFileSync(file, text);
  if (dotenv) writeFileSync(join(folder, ".env"), dotenv);
  return loadConfig({ file, env, variables });
}

/** Each as `LINE KEY: MESSAGE`. */
export function mistakesIn(text, options = {}) {
  try {
    load(text, options);
    return [];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return error.mistakes.map(({ line, key, message }) => `${line} ${key}: ${message}`);
  }
}

export const CONNECTIONS = `connections:
  app: { type: cosmos, endpoint: "https://app.documents.azure.com", database: app }
  disk: { type: local, root: ./data }
  dw: { type: sqlite, path: dw.db }
`;

export const STEPS = "steps: { copy: { from: { connection: disk, path: in.csv }, to: { connection: dw, table: t } } }";
