import type { CommandProblems } from "../../../../src/model/problems/commands.js";
import type { Explainers } from "../../explanation.js";

export const commandProblems: Explainers<CommandProblems> = {};
