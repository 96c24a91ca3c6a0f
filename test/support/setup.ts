import { createRequire } from "node:module";
import fc from "fast-check";

const require = createRequire(import.meta.url);
const guard = require.resolve("./loopback-only.cjs");
require(guard);
process.env.NODE_OPTIONS = `--require ${JSON.stringify(guard)}`;
for (const name of Object.keys(process.env)) if (/^(https?|all)_proxy$/i.test(name)) delete process.env[name];

fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 20191201) });
