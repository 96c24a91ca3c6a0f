import type { Config } from "../config/config.js";
import { matcherOf } from "../config/layers.js";
import type { Notify } from "../config/schema/notify.js";
import type { RouteSeverity } from "../config/schema/slack.js";
import type { Finding, FindingScope } from "../model/finding.js";

/** A factory's own trouble takes `defaults` and its `*` entry. */
export function notifyOf(config: Config, { pipeline, factory }: FindingScope): Notify {
  return config.settingsOf(pipeline ?? "*", factory).notify;
}

/** The first route that matches, else the pipeline's own setting. Null is the default channel. */
export function channelFor(config: Config, scope: FindingScope, severity: RouteSeverity): string | null {
  const { slack } = config;
  const route = slack?.routes?.find(
    (each) => (each.severity ?? severity) === severity && matcherOf(each.match)(scope.pipeline ?? scope.factory ?? ""),
  );
  const { channel, failures } = notifyOf(config, scope);
  const chosen = route?.channel ?? (severity === "success" ? channel : (failures ?? channel));
  // A webhook has one channel, whatever is asked for.
  return chosen === undefined || chosen === slack?.channel || slack?.webhookUrl ? null : chosen;
}

export function channelOfFinding(config: Config, finding: Finding): string | null {
  return channelFor(config, finding, finding.kind === "failure" ? "failure" : "warning");
}
