import { audit, comeToRest } from "./audit.js";
import { type LedgerKind, Rig } from "./rig.js";
import type { Surroundings } from "./surroundings.js";
import type { Workload } from "./workload.js";

/** This machine cannot stage the fault. */
export class Unavailable extends Error {}

export interface Scenario {
  readonly name: string;
  readonly workload?: Workload;
  /** Both ledgers, unless it makes sense on one alone. */
  readonly only?: LedgerKind;
  /** The ledger on which the short run includes it. */
  readonly short?: LedgerKind;
  /** The fault is itself worth an alert. */
  readonly mayAlert?: boolean;
  /** Starts the program and does it harm. It may give a figure to print. */
  run(rig: Rig): Promise<string> | Promise<void>;
}

/** Retries and back-offs are waited out at this many times real speed. */
export const HURRY = 20;

/** Runs the scenario, lets the program recover, and checks all that must hold afterwards. */
export async function play(around: Surroundings, scenario: Scenario, kind: LedgerKind): Promise<string> {
  const rig = await Rig.open(around, kind, scenario.workload ?? {});
  try {
    const figure = await scenario.run(rig);
    // Hurried, replicas would take each other's leases.
    await comeToRest(rig, rig.replicas.filter(({ isAlive }) => isAlive).length > 1 ? 1 : HURRY);
    await audit(rig, scenario);
    return typeof figure === "string" ? figure : "";
  } finally {
    await rig.close();
  }
}
