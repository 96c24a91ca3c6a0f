import type { Instant } from "../model/clock.js";

export interface Progress {
  /** When the window should have started to run. */
  readonly dueAt: Instant;
  readonly started: boolean;
  /** It succeeded, failed or was cancelled. A failure is a finding of its own. */
  readonly finished: boolean;
}

export interface Lateness {
  /** Missing never started; late is still under way. */
  readonly kind: "late" | "missing";
  readonly deadlineAt: Instant;
}

/** `deadline` is the time, in milliseconds, that a window has from falling due to finishing. */
export function lateness({ dueAt, started, finished }: Progress, deadline: number, now: Instant): Lateness | undefined {
  const deadlineAt = dueAt + deadline;
  return finished || now <= deadlineAt ? undefined : { kind: started ? "late" : "missing", deadlineAt };
}
