import { createReadStream } from "node:fs";
import { createInterface } from "node:readline";
import { crc32, createGunzip } from "node:zlib";

/** Equal for two text files, plain or gzip, that hold the same lines in any order. */
export async function linesFingerprint(path: string): Promise<string> {
  const file = createReadStream(path);
  let lines = 0;
  let sum = 0;
  for await (const line of createInterface({ input: path.endsWith(".gz") ? file.pipe(createGunzip()) : file })) {
    lines++;
    sum = (sum + crc32(line)) % 2 ** 52;
  }
  return `${lines} lines, ${sum.toString(16)}`;
}
