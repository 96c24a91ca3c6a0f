import { VolumeCheck } from "../../src/checks/volume.js";
import { DAY } from "../../src/model/clock.js";

/** A Monday. */
export const START = Date.UTC(2024, 1, 5);

/** Feeds a check one window after another. A number is a total; an object is counts by value. */
export function timeline({ length = DAY, start = START, ...settings } = {}) {
  const check = new VolumeCheck(undefined, settings);
  let address = start - length;
  const next = (rows, extra = {}) => {
    address += length;
    const measured = typeof rows === "number" ? { rows, counts: null } : { rows: null, counts: rows };
    return check.judge({ address, length, ...measured, ...extra });
  };
  const run = (windows, rowsAt) =>
    Array.from({ length: windows }, (_, index) => next(rowsAt(index, new Date(address + length))));
  const skip = (windows) => {
    address += windows * length;
  };
  return { check, next, run, skip };
}

/** Repeatable counts within `share` of a level. */
export function noise(share = 0.05, seed = 1) {
  let state = seed;
  return (level) => {
    state = (state * 48271) % 2147483647;
    return Math.round(level * (1 + share * ((2 * state) / 2147483647 - 1)));
  };
}

export const findingsIn = (judgements) => judgements.flatMap(({ findings }) => findings);

export const alertsIn = (judgements) =>
  findingsIn(judgements).filter(({ severity, continuing }) => severity === "severe" && !continuing);
