import { ALL_CHANNELS, type OutboxRow } from "../../ledger/outbox.js";
import { DAY, type Instant } from "../../model/clock.js";
import { type Problem, problem } from "../../model/problem.js";
import { redact } from "../../model/redact.js";
import type { Refusal } from "../refusal.js";
import { backoff } from "./backoff.js";
import { type Delivery, SETTLE } from "./deliver.js";

export interface Recovery {
  /** Nothing else will get through before this either. */
  readonly pauseUntil?: Instant;
  readonly trouble?: Problem;
}

/** The message goes to the default channel instead, and that channel is told why, once a day. */
async function reroute(delivery: Delivery, row: OutboxRow, error: string): Promise<Recovery> {
  const { store, now, defaultChannel = "" } = delivery;
  const channel = row.channel ?? defaultChannel;
  const trouble = problem("slack-channel-refused", { channel, error });
  await store.outbox.setTrouble(channel === defaultChannel ? ALL_CHANNELS : channel, trouble);
  const unposted = { ts: null, channelId: null, unclearSince: null };
  if (channel === defaultChannel) {
    await store.outbox.update(row.id, {
      unclearSince: null,
      failures: row.failures + 1,
      notBefore: now + backoff(row.failures),
    });
    return { trouble };
  }
  await store.outbox.update(row.id, { ...unposted, channel: null, notBefore: 0 });
  const key = `refused:${channel}:${Math.floor(now / DAY)}`;
  await store.outbox.want({ key, subject: { kind: "notice", problem: trouble } }, now);
  return { trouble };
}

/** Records what a refusal means for the message. No refusal drops one that was never posted. */
export async function recover(delivery: Delivery, row: OutboxRow, refusal: Refusal): Promise<Recovery> {
  const { config, store, now } = delivery;
  // A definite refusal leaves no more doubt than there was before the call.
  const again = { unclearSince: row.unclearSince, failures: row.failures + 1, notBefore: 0 };
  switch (refusal.kind) {
    case "wait":
      await store.outbox.update(row.id, { ...again, failures: row.failures, notBefore: now + refusal.for });
      // Slack limits edits apart from posts, so a limit on them must not hold up an alert.
      return row.channelId === null ? { pauseUntil: now + refusal.for } : {};
    case "blocks": {
      const failures = row.classic ? row.failures + 1 : 1;
      await store.outbox.update(row.id, {
        ...again,
        failures,
        classic: true,
        notBefore: failures > 2 ? now + backoff(failures) : 0,
      });
      return {};
    }
    case "gone":
      await store.outbox.update(row.id, { ...again, ts: null, channelId: null });
      return {};
    case "frozen":
      await store.outbox.delivered(row, {});
      return {};
    case "channel":
      return reroute(delivery, row, refusal.error);
    case "certain":
    case "unclear": {
      const trouble = redact(refusal.problem, config.secrets);
      const pauseUntil = now + backoff(row.failures);
      const changes = refusal.kind === "certain" ? again : { failures: again.failures };
      await store.outbox.update(row.id, {
        ...changes,
        notBefore: Math.max(pauseUntil, refusal.kind === "unclear" ? now + SETTLE : 0),
      });
      await store.outbox.setTrouble(ALL_CHANNELS, trouble);
      return { pauseUntil, trouble };
    }
  }
}
