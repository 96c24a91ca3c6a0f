import { once } from "node:events";
import type { Context } from "./context.js";
import { textOf } from "./text-of.js";

type Falsy = undefined | null | false | 0 | "";

export type Predicate<Found> = () => Found | Falsy;

function describe({ workspace, rejected, calls }: Context): string {
  return [
    ...[...workspace.messages.values()].slice(-3).map((message) => `Message: ${textOf(message).slice(0, 500)}`),
    ...rejected.slice(-3).map(({ method, problems }) => `Rejected ${method}: ${problems.join("; ")}`),
    ...calls.slice(-5).map(({ method, outcome }) => `Call ${method}: ${outcome}`),
  ].join("\n");
}

/** Resolves with the predicate's first truthy result, asking again whenever anything reaches the stand-in. */
export async function waitFor<Found>(
  context: Context,
  predicate: Predicate<Found>,
  timeoutMs = 30_000,
): Promise<Found> {
  const signal = AbortSignal.timeout(timeoutMs);
  for (;;) {
    const found = predicate();
    if (found) return found;
    await once(context.workspace.changes, "change", { signal }).catch(() => {
      throw new Error(`Waited ${timeoutMs} ms in vain for ${predicate}\n${describe(context)}`);
    });
  }
}
