import { isDeepStrictEqual } from "node:util";
import type { Config } from "../config/config.js";
import { ConfigError } from "../config/mistake.js";
import type { SlackSettings } from "../config/schema/slack.js";
import type { App } from "./app.js";

/** What the connection to Slack was opened with. */
const SLACK_FIXED = ["botToken", "appToken", "signingSecret", "webhookUrl", "apiUrl", "command"] as const;

function fixedSettings({ state, http, slack }: Config): Record<string, unknown> {
  const { command = "/pipeline", ...rest } = slack ?? {};
  const given: Partial<SlackSettings> = { ...rest, command };
  return { state, http, ...Object.fromEntries(SLACK_FIXED.map((key) => [`slack.${key}`, given[key]])) };
}

/** Replaces the configuration of a server that is running. */
export class Reloader {
  /** `first`: the file as the server started from it. `preview`: what the preview puts in place of Slack. */
  constructor(
    private readonly app: App,
    private readonly first: Config,
    private readonly preview: SlackSettings | undefined,
  ) {}

  /** Gives true if the server now runs just as the file says. */
  reload(load: () => Config): boolean {
    const { app, first } = this;
    const next = this.tryTo(load);
    if (!next) return false;
    const [before, after] = [fixedSettings(first), fixedSettings(next)];
    const settings = Object.keys(before).filter((key) => !isDeepStrictEqual(before[key], after[key]));
    app.config = {
      ...next,
      state: first.state,
      http: first.http,
      slack: this.slackOf(next),
      // Steps that are under way can still fail with an old key in the message.
      secrets: [...new Set([...next.secrets, ...app.config.secrets])],
    };
    app.log.info(sizeOf(next), "configuration reloaded");
    if (settings.length > 0) app.log.warn({ settings }, "these settings keep their old values until a restart");
    return settings.length === 0;
  }

  private tryTo(load: () => Config): Config | undefined {
    const { log } = this.app;
    try {
      return load();
    } catch (error) {
      if (error instanceof ConfigError) for (const { message, ...place } of error.mistakes) log.error(place, message);
      log.error(error instanceof ConfigError ? {} : { error }, "reload refused: the old configuration stays");
      return undefined;
    }
  }

  private slackOf({ slack }: Config): SlackSettings {
    if (this.preview) return { ...slack, ...this.preview };
    const opened = this.first.slack as SlackSettings;
    const fixed = Object.fromEntries(SLACK_FIXED.map((key) => [key, opened[key]]));
    return { operators: [], command: opened.command, ...slack, channel: slack?.channel ?? opened.channel, ...fixed };
  }
}

export function sizeOf({ pipelines, connections, factories }: Config): object {
  return { pipelines: pipelines.size, connections: connections.size, factories: Object.keys(factories).length };
}
