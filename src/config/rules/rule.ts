import type { Config } from "../config.js";
import type { Path } from "../mistake.js";

/** The file's settings, less any that were reported as wrong. */
export type Draft = Omit<Config, "secrets" | "settingsOf">;

export interface Inspection {
  readonly config: Draft;
  /** Notes a mistake at a path such as `["pipelines", name, "steps", step, "from"]`. Quote no secret in it. */
  report(path: Path, message: string): void;
  /** The keys written in a section, those of entries left out as wrong included. */
  namesAt(path: Path): string[];
  /** False once something at, above or below this path has been found wrong. */
  isSound(path: Path): boolean;
}

/** Looks for mistakes that a schema cannot see. List it in `all.ts`. */
export type Rule = (inspection: Inspection) => void;
