import * as z from "zod";
import { duration, positiveDuration, text } from "./values.js";

const settings = z.strictObject({
  sensitivity: z.enum(["off", "low", "normal", "high"]).default("normal"),
  minRows: z.int().min(0).optional(),
  ignoreSteps: z.array(text).default([]),
  holidays: text.optional(),
  deadline: duration.optional(),
  recount: positiveDuration.optional(),
  recountEvery: positiveDuration.prefault("6h"),
});

export type Checks = z.output<typeof settings>;

export const checks = z.union([settings, z.enum(["off"]).transform((sensitivity) => settings.parse({ sensitivity }))]);
