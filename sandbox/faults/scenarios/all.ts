import type { Scenario } from "../scenario.js";
import { crashes } from "./crashes.js";
import { factory } from "./factory.js";
import { machine } from "./machine.js";
import { outages } from "./outages.js";
import { replicas } from "./replicas.js";

export const SCENARIOS: readonly Scenario[] = [...crashes, ...replicas, ...outages, ...machine, ...factory];
