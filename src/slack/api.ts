import { LogLevel, WebClient } from "@slack/web-api";
import type { SlackSettings } from "../config/schema/slack.js";
import { SECOND } from "../model/clock.js";
import type { Log } from "../model/log.js";

export const CALL_TIMEOUT = 10 * SECOND;

const SLACK_API = "https://slack.com/api/";

export function apiUrlOf({ apiUrl = SLACK_API }: SlackSettings): string {
  return apiUrl.endsWith("/") ? apiUrl : `${apiUrl}/`;
}

/** The SDK's own messages, in Rowcall's log and so redacted. Only its errors are of use. */
export function sdkLogger(log: Log): NonNullable<NonNullable<ConstructorParameters<typeof WebClient>[1]>["logger"]> {
  const ignore = (): void => {};
  const error = (...parts: unknown[]): void => log.warn({ from: "slack" }, parts.map(String).join(" "));
  return {
    debug: ignore,
    info: ignore,
    warn: ignore,
    error,
    setLevel: ignore,
    setName: ignore,
    getLevel: () => LogLevel.ERROR,
  };
}

/** It never retries: the SDK would post a message again after a timeout, and the outbox knows better. */
export function webClient(settings: SlackSettings, log: Log): WebClient {
  return new WebClient(settings.botToken, {
    slackApiUrl: apiUrlOf(settings),
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    timeout: CALL_TIMEOUT,
    logger: sdkLogger(log),
  });
}
