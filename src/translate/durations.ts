import { Duration } from "luxon";
import { DAY, HOUR, MINUTE, SECOND } from "../model/clock.js";

const UNITS = Object.entries({ d: DAY, h: HOUR, m: MINUTE, s: SECOND });

/** As the configuration writes it, in the largest unit that fits. */
export function durationText(milliseconds: number): string {
  const [unit, size] = UNITS.find(([, each]) => milliseconds % each === 0) ?? ["ms", 1];
  return `${milliseconds / size}${unit}`;
}

/** As a factory writes it. */
export function timespan(milliseconds: number): string {
  return Duration.fromMillis(milliseconds).toFormat(milliseconds < DAY ? "hh:mm:ss" : "d.hh:mm:ss");
}
