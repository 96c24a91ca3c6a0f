import { writeFileSync } from "node:fs";
import { configJsonSchema } from "./config-json-schema.js";

writeFileSync(
  new URL("../../rowcall.schema.json", import.meta.url),
  `${JSON.stringify(configJsonSchema(), null, 2)}\n`,
);
