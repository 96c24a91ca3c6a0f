import { z } from "zod";
import { DAY, HOUR, MINUTE, SECOND } from "../../model/clock.js";

const UNITS: Readonly<Record<string, number>> = { ms: 1, s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

export const text = z.string().min(1);

/** Milliseconds, written as `30s`, `5m`, `1h` or `2d`. */
export const duration = z
  .string()
  .regex(/^\d+(ms|s|m|h|d|w)$/)
  .transform((written) => Number.parseInt(written, 10) * (UNITS[written.replace(/\d/g, "")] as number));

export const positive = z.int().positive();
