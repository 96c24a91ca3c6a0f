import { z } from "zod";
import { checks } from "./checks.js";
import { adfSettings } from "./factories.js";
import { notify } from "./notify.js";
import { retry, step } from "./steps.js";
import { duration, positive, text } from "./values.js";

export const schedule = z.strictObject({
  every: text.optional(),
  cron: text.optional(),
  onFile: z.strictObject({ connection: text, path: text, poll: duration.prefault("10s") }).optional(),
  start: text.optional(),
  end: text.optional(),
  timezone: text.optional(),
  delay: duration.prefault("0s"),
  catchUp: z.int().min(0).default(200),
});

export const parameter = z.strictObject({
  type: z.enum(["string", "int", "float", "bool", "array", "object"]).default("string"),
  default: z.json().optional(),
});

export const pipeline = z.strictObject({
  schedule: schedule.optional(),
  paused: z.boolean().default(false),
  parameters: z.record(text, parameter).default({}),
  concurrency: positive.default(4),
  retry: retry.prefault({}),
  timeout: duration.prefault("12h"),
  countBy: text.optional(),
  checks: checks.prefault({}),
  notify: notify.prefault({}),
  steps: z.record(text, step).default({}),
  ...adfSettings,
});

export type Parameter = z.output<typeof parameter>;
export type PipelineEntry = z.output<typeof pipeline>;
