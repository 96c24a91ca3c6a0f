import type { Problem } from "../src/model/problem.js";
import type { Doc } from "./doc.js";
import type { Voice } from "./voice.js";

export function presentProblem(problem: Problem, voice: Voice): Doc {
  const { cause, fix } = voice.explain(problem);
  return { summary: cause, parts: [{ kind: "text", lines: [[cause], [fix]] }] };
}

export function presentSentence(sentence: string): Doc {
  return { summary: sentence, parts: [{ kind: "text", lines: [[sentence]] }] };
}
