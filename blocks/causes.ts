import type { Finding } from "../src/model/finding.js";
import type { Problem } from "../src/model/problem.js";
import type { WindowView } from "../src/model/views/window.js";
import type { Line } from "./doc.js";
import { someOf } from "./format.js";
import { clip } from "./render/plain.js";
import type { Voice } from "./voice.js";

const MAX_NAMES = 10;

/** Leaves room for the other causes and the table. The whole text is in the window's status. */
const MAX_CAUSE = 700;

export interface Cause {
  readonly step: string | null;
  readonly problem: Problem;
  readonly attempts?: number;
}

export function causeOf({ step, problem, kind }: Finding, window: WindowView | undefined): Cause {
  const attempts = kind === "failure" ? window?.steps.find(({ name }) => name === step)?.attempts : undefined;
  // The only step of a pipeline needs naming only when it is what failed.
  return { step: kind !== "failure" && window?.steps.length === 1 ? null : step, problem, attempts };
}

export interface CauseOptions {
  /** A fix that the message has already given. Other fixes follow their cause. */
  readonly saidFix?: string;
  readonly whole?: boolean;
}

/** One line for each distinct cause, naming the steps that share it. */
export function causeLines(causes: readonly Cause[], { saidFix, whole }: CauseOptions, voice: Voice): Line[] {
  const groups = new Map<string, Cause[]>();
  for (const each of causes) {
    const { cause, fix } = voice.explain(each.problem);
    // A driver's own text seldom ends in a full stop.
    const gap = /[.。!?…]$/.test(cause) ? " " : " – ";
    const said = [whole ? cause : clip(cause, MAX_CAUSE), ...(fix === saidFix || !fix ? [] : [fix])].join(gap).trim();
    if (!groups.has(said)) groups.set(said, []);
    groups.get(said)?.push(each);
  }
  return [...groups].map(([said, group]): Line => {
    const steps = group.flatMap(({ step }) => step ?? []);
    const attempts = Math.max(...group.map((each) => each.attempts ?? 0));
    const tried = attempts > 0 ? ` (${voice.text.common.attempts(attempts)})` : "";
    return steps.length > 0 ? [{ bold: someOf(steps, MAX_NAMES, voice) }, `${tried}: ${said}`] : [said];
  });
}
