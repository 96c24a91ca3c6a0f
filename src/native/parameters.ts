import type { Pipeline } from "../config/config.js";
import type { Declared } from "../model/parameters.js";
import type { Parameters } from "../model/records.js";

/** A run that a file starts has that file's path as a parameter, so a person can start the same run. */
export function declaredParameters({ schedule, parameters }: Pipeline): Readonly<Record<string, Declared>> {
  return schedule.kind === "file" ? { file: { type: "string" }, ...parameters } : parameters;
}

export function defaultParameters(pipeline: Pipeline): Parameters {
  return Object.fromEntries(Object.entries(pipeline.parameters).map(([name, each]) => [name, each.default ?? null]));
}

export function fileOf({ schedule }: Pipeline, { file }: Parameters): string | undefined {
  return schedule.kind === "file" && typeof file === "string" ? file : undefined;
}
