import * as z from "zod";
import { parseTemplate } from "../../expressions/parse.js";
import { expressionAdvice } from "../rules/expression-advice.js";
import { memberId, positiveDuration, text } from "./values.js";

const template = text.superRefine((written, context) => {
  try {
    parseTemplate(written);
  } catch (error) {
    context.addIssue(expressionAdvice(error));
  }
});

export const notify = z.strictObject({
  channel: text.optional(),
  failures: text.optional(),
  owners: z.array(memberId).default([]),
  success: z.enum(["each", "digest"]).optional(),
  remind: z.strictObject({ every: positiveDuration.prefault("1h"), times: z.int().min(0).default(2) }).prefault({}),
  escalationWebhook: text.optional(),
  template: template.optional(),
});

export type Notify = z.output<typeof notify>;
