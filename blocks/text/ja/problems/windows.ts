import type { WindowProblems } from "../../../../src/model/problems/windows.js";
import type { Explainers } from "../../explanation.js";

export const windowProblems: Explainers<WindowProblems> = {};
