import { advise } from "./advice.js";
import { merge } from "./merge.js";
import { type Note, WHOLE_FILE } from "./mistake.js";
import { childOf, entriesOf, isNull, section, type Tree, without } from "./tree.js";

/** The file with one of its `environments` merged over it, and without the `x-` keys that only hold anchors. */
export function inEnvironment(file: Tree, env: string | undefined, note: Note): Tree | undefined {
  if (file.kind !== "section") {
    note(WHOLE_FILE, 'The file holds no settings. Add "pipelines" or "factories", or start from "rowcall init".');
    return undefined;
  }
  const environments = childOf(file, "environments");
  const base = without(file, (key) => key === "environments" || key.startsWith("x-"));
  if (env === undefined) return base;
  const chosen = childOf(environments, env);
  if (!chosen) {
    const place = environments ?? { ...WHOLE_FILE, key: "environments" };
    note(place, `There is no environment "${env}". ${advise(env, [...entriesOf(environments).keys()])}`);
  } else if (chosen.kind === "section" || isNull(chosen)) {
    return section(WHOLE_FILE, entriesOf(merge(base, section(chosen, entriesOf(chosen)))));
  } else note(chosen, "Must be a section of the settings to change.");
  return undefined;
}
