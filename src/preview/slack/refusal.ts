import type { Fields } from "./walk.js";

/** An error as Slack names it, such as `channel_not_found`. */
export class Refusal extends Error {
  constructor(
    readonly code: string,
    readonly details: Fields = {},
  ) {
    super(code);
  }
}

export function refuse(code: string, details?: Fields): never {
  throw new Refusal(code, details);
}

/** The validator's verdict on a payload. Unlike other refusals, it always means a fault in the app. */
export class InvalidPayload extends Refusal {
  constructor(
    code: string,
    readonly problems: readonly string[],
  ) {
    super(code, { errors: problems, response_metadata: { messages: problems.map((line) => `[ERROR] ${line}`) } });
  }
}

const NAMED = /\b(no_text|msg_too_long|msg_blocks_too_long|view_too_large)\b/;

export function refuseInvalid(problems: readonly string[], otherwise: string): void {
  if (problems.length > 0) throw new InvalidPayload(NAMED.exec(problems.join())?.[1] ?? otherwise, problems);
}
