import { advise } from "../advice.js";
import type { Pipeline } from "../config.js";
import type { Path } from "../mistake.js";
import type { Rule } from "./rule.js";

export const needs: Rule = ({ config, report, namesAt }) => {
  for (const pipeline of config.pipelines.values()) {
    const at = ["pipelines", pipeline.name, "steps"];
    const group = namesAt(["pipelines", pipeline.name]).includes("each") ? ["each"] : [];
    const known = new Set([...Object.keys(pipeline.steps), ...namesAt(at), ...group]);
    const steps: Pipeline["steps"] = { ...pipeline.steps, ...(pipeline.each && { each: pipeline.each }) };
    const placeOf = (name: string): Path =>
      steps[name] === pipeline.each ? ["pipelines", pipeline.name, name] : [...at, name];
    for (const [name, step] of Object.entries(steps)) {
      for (const [index, needed] of step.needs.entries()) {
        if (!known.has(needed))
          report([...placeOf(name), "needs", index], `There is no step "${needed}". ${advise(needed, [...known])}`);
      }
    }
    const cycle = cycleIn(steps);
    if (cycle)
      report(
        [...placeOf(cycle[0] as string), "needs"],
        `These steps wait for each other: ${cycle.join(" → ")}. Remove one link.`,
      );
  }
};

/** Depth first, without recursion, since a chain can be as long as the file. */
function cycleIn(steps: Pipeline["steps"]): string[] | undefined {
  const unvisited = new Map(Object.entries(steps).map(([name, step]) => [name, [...step.needs]]));
  for (const start of unvisited.keys()) {
    const trail = [start];
    const onTrail = new Set(trail);
    for (let step = trail.at(-1); step !== undefined; step = trail.at(-1)) {
      const next = unvisited.get(step)?.pop();
      if (next === undefined) onTrail.delete(trail.pop() as string);
      else if (onTrail.has(next)) return [...trail.slice(trail.indexOf(next)), next];
      else {
        trail.push(next);
        onTrail.add(next);
      }
    }
  }
  return undefined;
}
