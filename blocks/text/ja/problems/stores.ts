import type { StoreProblems } from "../../../../src/model/problems/stores.js";
import type { Explainers } from "../../explanation.js";

export const storeProblems: Explainers<StoreProblems> = {};
