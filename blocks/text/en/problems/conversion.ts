import type { ConversionProblems } from "../../../../src/model/problems/conversion.js";
import type { Explainers } from "../../explanation.js";

export const conversionProblems: Explainers<ConversionProblems> = {};
