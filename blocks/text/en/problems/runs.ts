import type { RunProblems } from "../../../../src/model/problems/runs.js";
import type { Explainers } from "../../explanation.js";

export const runProblems: Explainers<RunProblems> = {
  unexpected: ({ detail }) => ({
    cause: `Something unexpected happened: ${detail}`,
    fix: "Try again; the log has more.",
  }),
};
