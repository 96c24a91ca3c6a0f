import { setImmediate as yieldToIo } from "node:timers/promises";

const LONGEST_TURN_MS = 5;

let turnBegan: number | undefined;

/** Await it within long work that never leaves the event loop. Every few milliseconds it lets Slack's requests in. */
export async function takeTurn(): Promise<void> {
  if (turnBegan !== undefined && performance.now() - turnBegan > LONGEST_TURN_MS) await yieldToIo();
  if (turnBegan !== undefined) return;
  turnBegan = performance.now();
  setImmediate(() => {
    turnBegan = undefined;
  });
}

/** A `map` for thousands of items, one at a time. */
export async function mapInTurns<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result | Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    await takeTurn();
    results.push(await work(item));
  }
  return results;
}
