import { z } from "zod";
import { memberId, text } from "./values.js";

export const notify = z.strictObject({
  channel: text.optional(),
  failures: text.optional(),
  owners: z.array(memberId).default([]),
  success: z.enum(["each", "digest"]).optional(),
});

export type Notify = z.output<typeof notify>;
