import type { Pipeline } from "../config/config.js";
import type { Moment } from "../ledger/context.js";
import type { QueuedStep } from "../ledger/tables.js";
import { isTimed } from "../model/schedule.js";
import { lastDueWindows } from "../windows/schedule.js";
import { advanceWindow, isNeededBy } from "./advance.js";

/** A snapshot is of the source as it is now, so it belongs to the newest window alone. */
export async function isOutdated(
  { store, now }: Moment,
  { schedule }: Pipeline,
  step: Pick<QueuedStep, "pipeline" | "name" | "address" | "variant" | "mode">,
): Promise<boolean> {
  if (step.mode !== "snapshot") return false;
  const [newest] = isTimed(schedule) ? lastDueWindows(schedule, now, 1) : [];
  return (newest?.address ?? -Infinity) > step.address || (await store.steps.newestAfter(step)) !== undefined;
}

/** A snapshot that succeeded makes its failures in earlier windows moot, and frees what they blocked. */
export async function supersedeEarlier(moment: Moment, step: QueuedStep): Promise<void> {
  const { store } = moment;
  if (step.mode !== "snapshot") return;
  for (const earlier of await store.steps.unrepairedBefore(step)) {
    const blocked = (await store.steps.of(earlier.windowId, ["cancelled"])).filter(
      (other) => other.error?.code === "step-blocked",
    );
    await store.steps.update(earlier.id, { state: "superseded", error: null });
    // They wait again, so that each is judged afresh by all that it needs.
    const freed = [earlier];
    for (const cause of freed)
      freed.push(...blocked.filter((other) => isNeededBy(cause, other) && !freed.includes(other)));
    for (const { id } of freed.slice(1)) await store.steps.update(id, { state: "waiting", ready: false, error: null });
    await advanceWindow(moment, earlier.windowId);
  }
}
