import type { Call, Context } from "./context.js";
import { InvalidPayload, Refusal } from "./refusal.js";
import type { Fields } from "./walk.js";

function append<Entry>(log: Entry[], entry: Entry, most: number): void {
  if (log.push(entry) > most) log.shift();
}

export function record({ calls, logLength, workspace }: Context, call: Omit<Call, "at">): void {
  append(calls, { ...call, at: workspace.clock.now() }, logLength);
  workspace.announce({ kind: "traffic" });
}

/** Returns a refusal in place of throwing it, and keeps every payload that the validator refused. */
export function attempt<Result>(
  context: Context,
  method: string,
  payload: Fields,
  run: () => Result,
): Result | Refusal {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error instanceof InvalidPayload)
      append(context.rejected, { method, payload, problems: error.problems }, context.logLength);
    return error;
  }
}
