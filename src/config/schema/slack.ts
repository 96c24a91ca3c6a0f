import { z } from "zod";
import { memberId, text } from "./values.js";

export const slack = z.strictObject({
  botToken: text.optional(),
  appToken: text.optional(),
  signingSecret: text.optional(),
  webhookUrl: text.optional(),
  channel: text.optional(),
  operators: z.array(memberId).default([]),
  apiUrl: text.optional(),
  command: text.default("/pipeline"),
});

export type SlackSettings = z.output<typeof slack>;
