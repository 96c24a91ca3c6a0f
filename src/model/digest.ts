import type { Instant } from "./clock.js";

/** Covers the windows that end after `since` and by `until`. */
export interface DigestSpan {
  readonly since: Instant;
  readonly until: Instant;
  /** Reruns and costs are those after `previousAt` and by `madeAt`, whichever windows they were for. */
  readonly previousAt: Instant;
  readonly madeAt: Instant;
}

export const digestKey = (until: Instant): string => `digest:${until}`;

export const MAX_DIGEST_DAYS = 31;
