import type { Config } from "../config/config.js";
import { type Problem, problem } from "../model/problem.js";
import type { ActorId } from "../model/request.js";

export interface Actor {
  readonly id: ActorId;
  readonly via: "slack" | "shell";
  /** False for guests and for people from other organisations. */
  readonly isMember: boolean;
  /** The user groups, of those that the configuration names, that this person is in. */
  readonly groups: readonly string[];
}

/** Why this person may not change anything, if there is a reason. Whoever has a shell already has the keys. */
export function refusalToChange({ id, via, groups }: Actor, { slack }: Config): Problem | undefined {
  if (via === "shell") return undefined;
  const operators = slack?.operators ?? [];
  if (operators.length === 0) return problem("no-operators", { user: id });
  return [id, ...groups].some((each) => operators.includes(each)) ? undefined : problem("not-operator", { user: id });
}
