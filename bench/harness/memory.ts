import { goal } from "./benchmark.js";
import type { Measurement } from "./measure.js";

export function memoryCeiling(...runs: readonly Measurement[]): void {
  goal("peak MB", Math.max(...runs.map(({ peakMiB }) => peakMiB)) * 1.048576, { atMost: 600 });
}

export function memoryGoals(tenth: Measurement, whole: Measurement): void {
  goal("times the memory of a tenth of the input", whole.peakMiB / tenth.peakMiB, { atMost: 1.2 });
  memoryCeiling(whole);
}
