import type { Pipeline } from "../config/config.js";
import type { Parameters } from "../model/records.js";

export function defaultParameters(pipeline: Pipeline): Parameters {
  return Object.fromEntries(Object.entries(pipeline.parameters).map(([name, each]) => [name, each.default ?? null]));
}
