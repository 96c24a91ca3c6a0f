// Builds what tsc cannot. Every test run calls this, so it does nothing while the outputs are fresh.
import { mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { blockSchema } from "./build-block-schema.js";
import { page } from "./build-page.js";

export interface Asset {
  readonly output: string;
  readonly inputs: readonly string[];
  build(): Promise<string>;
}

function modifiedAt(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Number.NEGATIVE_INFINITY;
}

for (const { output, inputs, build } of [blockSchema, ...page]) {
  if (modifiedAt(output) > Math.max(...inputs.map(modifiedAt))) continue;
  // A process that is running from dist/ must never read half a file.
  const draft = `${output}.${process.pid}`;
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(draft, await build());
  renameSync(draft, output);
}
