import { z } from "zod";
import { duration, text } from "./values.js";

export const checks = z.strictObject({
  sensitivity: z.enum(["off", "low", "normal", "high"]).default("normal"),
  minRows: z.int().min(0).optional(),
  ignoreSteps: z.array(text).default([]),
  holidays: text.optional(),
  deadline: duration.optional(),
});

export type Checks = z.output<typeof checks>;
