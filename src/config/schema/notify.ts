import { z } from "zod";
import { text } from "./values.js";

export const notify = z.strictObject({
  channel: text.optional(),
  failures: text.optional(),
  owners: z.array(text).default([]),
  success: z.enum(["each", "digest"]).optional(),
});

export type Notify = z.output<typeof notify>;
