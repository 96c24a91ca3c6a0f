import type { AdfProblems } from "../../../../src/model/problems/adf.js";
import type { Explainers } from "../../explanation.js";

export const adfProblems: Explainers<AdfProblems> = {};
