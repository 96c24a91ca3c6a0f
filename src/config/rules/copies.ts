import type { Pipeline } from "../config.js";
import type { Path } from "../mistake.js";
import type { SinkSettings, SourceSettings } from "../schema/copy.js";
import type { Draft } from "./rule.js";

export interface Copy {
  readonly pipeline: Pipeline;
  readonly name: string;
  readonly at: Path;
  readonly from: SourceSettings;
  readonly to: SinkSettings;
}

/** The native steps that copy data and are written out one by one. */
export function copiesOf({ pipelines }: Draft): Copy[] {
  return [...pipelines.values()].flatMap((pipeline) =>
    Object.entries(pipeline.steps).flatMap(([name, step]) => {
      const { from, to } = step as Partial<Copy>;
      return from && to ? { pipeline, name, at: ["pipelines", pipeline.name, "steps", name], from, to } : [];
    }),
  );
}
