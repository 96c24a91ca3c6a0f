import type { Path } from "../mistake.js";
import type { Inspection, Rule } from "./rule.js";

const MODES =
  'Give "botToken" with "appToken" (Socket Mode) or with "signingSecret" (HTTP mode), or "webhookUrl" alone. To see messages in a local page, leave "slack" out.';
const MEMBER_ID = /^[UWS][A-Z0-9]{2,20}$/;

export const slackSettings: Rule = ({ config: { slack }, report, isSound }) => {
  if (!slack) return;
  const { botToken, appToken, signingSecret, webhookUrl } = slack;
  const receivers = [appToken, signingSecret].filter(Boolean).length;
  const formsMode = webhookUrl ? !botToken && receivers === 0 : botToken && receivers === 1;
  const keys = ["botToken", "appToken", "signingSecret", "webhookUrl"];
  if (!formsMode && keys.every((key) => isSound(["slack", key]))) report(["slack"], MODES);
  if (botToken && !slack.channel)
    report(["slack", "channel"], 'The bot needs a channel to post in. Add its ID or "#name".');
  if (botToken?.startsWith("xapp-"))
    report(["slack", "botToken"], "This is the app-level token. The bot's starts with xoxb-.");
  if (appToken?.startsWith("xox"))
    report(["slack", "appToken"], "This is not the app-level token, which starts with xapp-.");
  if (!/^\/\S{1,31}$/.test(slack.command))
    report(["slack", "command"], "Must be a slash and up to 31 characters, such as /pipeline.");
};

export const memberIds: Rule = ({ config, report }) => {
  checkIds(config.slack?.operators, ["slack", "operators"], report);
  for (const { name, notify } of config.entries.values())
    checkIds(notify.owners, ["pipelines", name, "notify", "owners"], report);
};

function checkIds(ids: readonly string[] | undefined, at: Path, report: Inspection["report"]): void {
  for (const [index, id] of ids?.entries() ?? []) {
    if (!MEMBER_ID.test(id))
      report(
        [...at, index],
        "Not the ID of a Slack user (U012AB3CD) or user group (S0614TZR7). Copy it from their profile.",
      );
  }
}
