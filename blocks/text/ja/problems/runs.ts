import type { RunProblems } from "../../../../src/model/problems/runs.js";
import type { Explainers } from "../../explanation.js";

export const runProblems: Explainers<RunProblems> = {
  unexpected: ({ detail }) => ({
    cause: `予期しないエラーが発生しました: ${detail}`,
    fix: "もう一度実行してください。詳細はログにあります。",
  }),
};
