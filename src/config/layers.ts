import picomatch from "picomatch";
import { hasTrigger, merge } from "./merge.js";
import { WHOLE_FILE } from "./mistake.js";
import { childOf, entriesOf, isBlank, section, type Tree, textOf, without } from "./tree.js";

/** A factory's pipelines take these from `defaults` only to complete their own. */
const NATIVE_ONLY = ["schedule", "parameters", "steps", "tables", "each"];
export const FACTORY_ONLY = ["window", "rerun", "count", "stepName", "ignore"];

export function isPattern(name: string): boolean {
  return /[*?]/.test(name);
}

/** Data Factory ignores letter case in names. */
export function matcherOf(pattern: string): (name: string) => boolean {
  const matches = picomatch(pattern.replace(/[()[\]{}!+@|]/g, "\\$&"), { nocase: true, dot: true });
  return (name) => matches(name);
}

interface Pattern {
  readonly entry: Tree;
  readonly factory: string;
  readonly matches: (name: string) => boolean;
}

/** Stacks `defaults`, name patterns and a pipeline's own entry. */
export class Layers {
  private readonly defaults: Tree;
  private readonly patterns: Pattern[] = [];

  constructor(
    file: Tree,
    private readonly fill: (text: string) => string | undefined,
  ) {
    const defaults = childOf(file, "defaults");
    this.defaults = defaults && !isBlank(defaults) ? defaults : section(WHOLE_FILE);
    for (const [name, entry] of entriesOf(childOf(file, "pipelines"))) {
      const factory = this.factoryOf(entry);
      if (!isPattern(name) || factory === undefined) continue;
      this.patterns.push({ entry, factory, matches: matcherOf(name) });
    }
  }

  /** Everything that applies to an entry of the file. */
  ofEntry(name: string, entry: Tree): Tree {
    const own = isBlank(entry) ? section(entry) : entry;
    const factory = this.factoryOf(own);
    const wanted = (key: string): boolean =>
      own.kind === "section" && own.entries.has(key) ? true : !(factory ? NATIVE_ONLY : FACTORY_ONLY).includes(key);
    const base = this.stack(wanted, isPattern(name) ? [] : this.matching(name, factory));
    const merged = merge(base, own);
    if (merged.kind !== "section") return merged;
    // A default time zone or delay gives no schedule to a pipeline that has none.
    const unscheduled =
      !hasTrigger(childOf(merged, "schedule")) &&
      entriesOf(childOf(own, "schedule")).size === 0 &&
      !textOf(childOf(own, "schedule"));
    return section(own, entriesOf(without(merged, (key) => unscheduled && key === "schedule")));
  }

  /** Everything that applies to a pipeline that the file does not name. */
  ofDiscovered(name: string, factory: string | undefined): Tree {
    return this.stack((key) => !NATIVE_ONLY.includes(key), this.matching(name, factory));
  }

  private matching(name: string, factory: string | undefined): Pattern[] {
    return this.patterns.filter((pattern) => pattern.factory === factory && pattern.matches(name));
  }

  private stack(wanted: (key: string) => boolean, patterns: readonly Pattern[]): Tree {
    const defaults = without(this.defaults, (key) => !wanted(key));
    return patterns.reduce((base, { entry }) => merge(base, entry), defaults);
  }

  private factoryOf(entry: Tree): string | undefined {
    const written = textOf(childOf(entry, "factory") ?? childOf(this.defaults, "factory"));
    return written && (this.fill(written) ?? written);
  }
}
