import { MINUTE, SECOND } from "../../model/clock.js";

const MAX_BACKOFF = MINUTE;

export const backoff = (failures: number): number => Math.min(SECOND * 2 ** failures, MAX_BACKOFF);
