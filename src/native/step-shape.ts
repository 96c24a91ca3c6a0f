import type { Pipeline } from "../config/config.js";
import type { Step } from "../config/schema/steps.js";
import type { QueuedStep } from "../ledger/tables.js";
import type { CopyMode } from "../model/records.js";

export type StepShape = Pick<QueuedStep, "name" | "position" | "role" | "mode" | "needs" | "connections">;

const NAMES_THE_WINDOW = /@.*(\bwindow\s*\(|\bwindow(Start|End)|\btrigger\s*\()/is;

function modeOf({ from, to }: Step): CopyMode {
  const windowed =
    from.windowBy ?? to.windowBy ?? [from.query, from.path].find((text) => NAMES_THE_WINDOW.test(text ?? ""));
  return windowed ? "windowed" : "snapshot";
}

/** It reads what another step wrote, so its rows are the same rows again. */
function isRelay({ from }: Step, pipeline: Pipeline): boolean {
  return Object.values(pipeline.steps).some(
    ({ to }) => to.connection === from.connection && to.path === from.path && to.table === from.table,
  );
}

/** The steps that every window of the pipeline starts with. */
export function stepShapes(pipeline: Pipeline): StepShape[] {
  return Object.entries(pipeline.steps).map(([name, step], position) => ({
    name,
    position,
    role: isRelay(step, pipeline) ? "action" : "copy",
    mode: modeOf(step),
    needs: step.needs,
    connections: [...new Set([step.from.connection, step.to.connection])],
  }));
}

/** Undefined once the step has been taken out of the configuration. */
export function definitionOf(step: QueuedStep, pipeline: Pipeline): Step | undefined {
  return Object.hasOwn(pipeline.steps, step.name) ? pipeline.steps[step.name] : undefined;
}
