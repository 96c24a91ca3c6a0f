import { z } from "zod";
import { duration, text } from "./values.js";

export const factory = z.strictObject({
  subscription: text,
  resourceGroup: text,
  name: text,
  poll: duration.prefault("10s"),
  exclude: z.array(text).default([]),
  endpoint: text.optional(),
});

/** The settings that only a pipeline with `factory` takes. */
export const adfSettings = {
  factory: text.optional(),
  window: z.strictObject({ start: text, end: text.optional() }).optional(),
  rerun: z.enum(["allow", "confirm", "never"]).default("allow"),
};

export type Factory = z.output<typeof factory>;
