import type { DatabaseProblems } from "../../../../src/model/problems/databases.js";
import type { Explainers } from "../../explanation.js";

export const databaseProblems: Explainers<DatabaseProblems> = {};
