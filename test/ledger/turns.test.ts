import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Ledger } from "../../src/ledger/ledger.js";
import { scratchFolder } from "../support/scratch.js";

async function open(path = join(scratchFolder(), "state.db")) {
  const ledger = await Ledger.open(path);
  onTestFinished(() => ledger.close());
  return { ledger, path };
}

test("a long SQLite transaction lets other events in, and still shows nothing until it commits", async () => {
  const { ledger } = await open();
  let reading: unknown;
  setImmediate(() => {
    reading = ledger.marks.get("done");
  });
  await ledger.transaction(async (store) => {
    for (let turn = 0; turn < 50_000 && !reading; turn++) await store.marks.set("done", { at: "middle" });
    expect(reading).toBeDefined();
    await store.marks.set("done", { at: "end" });
  });
  expect(await reading).toEqual({ at: "end" });
});

test("waiting for another connection's lock leaves the event loop free", async () => {
  const { ledger: holder, path } = await open();
  const { ledger: waiter } = await open(path);
  let waiting: unknown;
  await holder.transaction(async (store) => {
    await store.marks.set("count", { value: 1 });
    waiting = waiter.transaction((own) => own.marks.get("count"));
    // This timer could not fire if the wait blocked.
    await delay(30);
  });
  expect(await waiting).toEqual({ value: 1 });
});
