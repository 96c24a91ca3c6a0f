import { readFileSync, statSync } from "node:fs";
import { ConfigError, WHOLE_FILE } from "./mistake.js";

export const MAX_MEGABYTES = 2;

const REASONS: Readonly<Record<string, string>> = {
  ENOENT: 'There is no such file. Create one with "rowcall init", or name yours with --config.',
  EISDIR: "This is a folder. Name the file in it.",
  EACCES: "The file cannot be read. Give this user permission to read it.",
  ERR_ENCODING_INVALID_ENCODED_DATA: "The file is not UTF-8 text. Save it as UTF-8.",
};

export function readText(file: string): string {
  let message = `The file is larger than ${MAX_MEGABYTES} MB. Move repeated settings into "defaults".`;
  try {
    if (statSync(file).size <= MAX_MEGABYTES * 2 ** 20)
      return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file)).replace(/\r\n?/g, "\n");
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    message = REASONS[code] ?? `The file cannot be read (${code}).`;
  }
  throw new ConfigError([{ file, ...WHOLE_FILE, message }]);
}
