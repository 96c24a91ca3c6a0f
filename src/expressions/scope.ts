import { type Instant, toIso } from "../model/clock.js";
import type { Json } from "../model/template.js";
import type { Period } from "../model/window.js";
import { formatTimestamp } from "./time/format.js";
import { timestampAt } from "./time/timestamp.js";

export interface Scope {
  readonly now: Instant;
  /** `pipeline`, `item`, `activity` and the other functions that depend on the run. Names ignore letter case. */
  readonly functions: Readonly<Record<string, (...args: Json[]) => Json>>;
}

export interface RunContext {
  readonly pipeline: string;
  readonly runId: string | number;
  readonly window: Period;
  readonly timezone: string;
  readonly parameters: Readonly<Record<string, Json>>;
  readonly ingestedAt: Instant;
  readonly item?: Json;
  readonly now: Instant;
}

function format(at: Instant, timezone: string, pattern: Json): string {
  return formatTimestamp(timestampAt(at, timezone), String(pattern));
}

/** Everything but `utcNow()` comes from the window and its first attempt, so a rerun gets the same paths. */
export function runScope({ pipeline, runId, window, timezone, parameters, ingestedAt, item, now }: RunContext): Scope {
  const [windowStartTime, windowEndTime] = [window.start, window.end].map((at) => toIso(at).replace(/\.\d+/, ""));
  const bounds = { windowStartTime, windowEndTime } as Readonly<Record<string, string>>;
  const firedAt = format(window.end, "UTC", "o");
  const system = { Pipeline: pipeline, RunId: String(runId), TriggerTime: firedAt };
  return {
    now,
    functions: {
      pipeline: () => ({ ...system, parameters: { ...parameters, ...bounds } }),
      trigger: () => ({ outputs: bounds, scheduledTime: firedAt, startTime: format(ingestedAt, "UTC", "o") }),
      triggerOutputs: () => bounds,
      window: (pattern = "yyyy-MM-ddTHH:mm:ssK") => format(window.start, timezone, pattern),
      // Hive writes the colons of a partition value as %3A.
      ingestTimestamp: (pattern = "yyyy-MM-dd HH'%3A'mm'%3A'ss") => format(ingestedAt, "UTC", pattern),
      ...(item !== undefined && { item: () => item }),
    },
  };
}
