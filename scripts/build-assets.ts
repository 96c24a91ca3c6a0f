// Builds what tsc cannot. Every test run calls this, so it does nothing while the outputs are fresh.
import { blockSchema } from "./build-block-schema.js";
import { bundleProgram } from "./build-bundle.js";
import { modifiedAt, writeWhole } from "./build-files.js";
import { page } from "./build-page.js";

export interface Asset {
  readonly output: string;
  readonly inputs: readonly string[];
  build(): Promise<string>;
}

for (const { output, inputs, build } of [blockSchema, ...page]) {
  if (modifiedAt(output) <= Math.max(...inputs.map(modifiedAt))) writeWhole(output, await build());
}
await bundleProgram();
