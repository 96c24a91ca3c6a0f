import { z } from "zod";
import { mapping, sink, source } from "./copy.js";
import { duration, text } from "./values.js";

export const retry = z.strictObject({ count: z.int().min(0).max(100).default(2), wait: duration.prefault("30s") });

export const step = z.strictObject({
  needs: z.array(text).default([]),
  retry: retry.optional(),
  timeout: duration.optional(),
  countBy: text.optional(),
  from: source,
  mapping: mapping.optional(),
  to: sink,
});

export type Step = z.output<typeof step>;
