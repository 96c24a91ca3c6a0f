import type { ExpressionProblems } from "../../../../src/model/problems/expressions.js";
import type { Explainers } from "../../explanation.js";

export const expressionProblems: Explainers<ExpressionProblems> = {};
