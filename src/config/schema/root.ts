import * as z from "zod";
import { connection } from "./connections.js";
import { digest } from "./digest.js";
import { factory } from "./factories.js";
import { pipeline } from "./pipeline.js";
import { retention } from "./retention.js";
import { slack } from "./slack.js";
import { text, timezone } from "./values.js";

/** The file once `environments` and `defaults` have been merged in. */
export const root = z.strictObject({
  timezone: timezone.default("UTC"),
  locale: z.enum(["en", "ja"]).default("en"),
  state: text.optional(),
  http: z.strictObject({ host: text.default("127.0.0.1"), port: z.int().min(0).max(65535).default(3000) }).prefault({}),
  retention: retention.prefault({}),
  heartbeat: text.optional(),
  slack: slack.optional(),
  digest: digest.optional(),
  connections: z.record(text, connection).default({}),
  factories: z.record(text, factory).default({}),
  pipelines: z.record(text, pipeline).default({}),
});

/** The file as it is written. */
export const file = root.extend({ defaults: z.unknown().optional(), environments: z.unknown().optional() });

export type Root = z.output<typeof root>;
