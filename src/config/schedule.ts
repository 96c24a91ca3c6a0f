import type { Instant } from "../model/clock.js";
import { ProblemError } from "../model/problem.js";
import type { Schedule } from "../model/schedule.js";
import { isValidCron, parseInstant, parseInterval } from "../windows/schedule.js";
import type { Path } from "./mistake.js";
import type { ScheduleSettings } from "./schema/pipeline.js";

type Report = (path: Path, message: string) => void;

const validCrons = new Set<string>();

/** Gives nothing once it has reported a mistake. */
export function resolveSchedule(
  settings: ScheduleSettings | undefined,
  defaultZone: string,
  report: Report,
): Schedule | undefined {
  const timezone = settings?.timezone ?? defaultZone;
  if (!settings) return { kind: "demand", timezone };
  let sound = true;
  const complain: Report = (path, message) => {
    sound = false;
    report(path, message);
  };
  const { cron, onFile, delay, catchUp } = settings;
  if ([settings.every, cron, onFile].filter(Boolean).length !== 1)
    complain([], 'Give exactly one of "every", "cron" and "onFile". To run only on demand, leave "schedule" out.');
  const read = <Value>(key: "every" | "start" | "end", parse: (text: string) => Value): Value | undefined => {
    const text = settings[key];
    try {
      return text === undefined ? undefined : parse(text);
    } catch (error) {
      complain([key], adviceOn(error));
      return undefined;
    }
  };
  const instant = (text: string): Instant => parseInstant(text, timezone);
  const [every, start, end] = [read("every", parseInterval), read("start", instant), read("end", instant)];
  if (settings.every && !settings.start)
    complain(["start"], '"every" needs the start of the first window. Add one, such as start: 2024-06-01.');
  if (start !== undefined && end !== undefined && end <= start) complain(["end"], 'Must be later than "start".');
  if (cron && (validCrons.has(cron) || isValidCron(cron))) validCrons.add(cron);
  else if (cron)
    complain(["cron"], 'Not a cron expression that ever fires. Write one such as "30 2 * * *" (02:30 daily).');
  if (!sound) return undefined;
  if (every && start !== undefined) return { kind: "tumbling", every, start, end, timezone, delay, catchUp };
  if (cron) return { kind: "cron", cron, start, end, timezone, delay, catchUp };
  return onFile && { kind: "file", timezone, start, ...onFile };
}

function adviceOn(error: unknown): string {
  if (!(error instanceof ProblemError)) throw error;
  const { code, params } = error.problem;
  if (code === "interval-invalid") return "Not an interval. Write one such as 15m (minutes), 1h, 1d, 1w or 1mo.";
  if (code === "date-ambiguous")
    return `The day or the month could come first. Write ${params.dayFirst} or ${params.monthFirst}.`;
  return "Not a date on the calendar. Write one such as 2024-06-05 or 2024-06-05T03:00.";
}
