import { App, LogLevel } from "@slack/bolt";
import { WebClient } from "@slack/web-api";

export const plain = (text) => ({ type: "plain_text", text });
export const section = (text) => ({ type: "section", text: { type: "mrkdwn", text } });
export const option = (value) => ({ text: plain(value), value });
export const button = (label, action_id, more = {}) => ({ type: "button", text: plain(label), action_id, ...more });
export const actions = (...elements) => ({ type: "actions", elements });
export const table = (...rows) => ({
  type: "table",
  rows: rows.map((row) => row.map((text) => ({ type: "raw_text", text }))),
});

const input = (label, block_id, element, optional = false) => ({
  type: "input",
  label: plain(label),
  block_id,
  optional,
  element: { action_id: "value", ...element },
});

export const form = {
  type: "modal",
  callback_id: "backfill",
  title: plain("Backfill"),
  submit: plain("Plan"),
  blocks: [
    input("Pipeline", "pipeline", { type: "external_select", min_query_length: 0 }),
    input("From", "from", { type: "datepicker", initial_date: "2024-06-01" }),
    input("Note", "note", { type: "plain_text_input" }, true),
    input("Scope", "scope", { type: "checkboxes", options: [option("Include succeeded")] }, true),
  ],
};

export function clientOf(slack, token = slack.botToken) {
  return new WebClient(token, {
    slackApiUrl: slack.apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logLevel: LogLevel.ERROR,
  });
}

/** A real Bolt app with one listener of each kind. */
export async function startTinyApp(slack, mode = "socket") {
  const app = new App({
    token: slack.botToken,
    clientOptions: { slackApiUrl: slack.apiUrl },
    logLevel: LogLevel.ERROR,
    ...(mode === "socket" ? { socketMode: true, appToken: slack.appToken } : { signingSecret: slack.signingSecret }),
  });
  const seen = [];
  app.use(async ({ body, context, next }) => {
    seen.push({ body, retry: context.retryNum });
    await next();
  });
  app.command("/pipeline", async ({ ack, command, respond, client }) => {
    if (command.text === "silent") return;
    if (command.text === "quick") return ack("In the ack");
    await ack();
    if (command.text === "form") await client.views.open({ trigger_id: command.trigger_id, view: form });
    else if (command.text !== "nothing") await respond(`You said: ${command.text}`);
  });
  app.action("rerun", async ({ ack, action, body, respond }) => {
    await ack();
    await respond({ replace_original: true, text: `${action.value} rerun by <@${body.user.id}>` });
  });
  app.action("open", async ({ ack, body, client }) => {
    await ack();
    await client.views.open({ trigger_id: body.trigger_id, view: form });
  });
  app.options("value", ({ ack, options }) =>
    ack({ options: ["users", "orders"].filter((name) => name.includes(options.value)).map(option) }),
  );
  app.view("backfill", ({ ack, view }) => {
    const { pipeline, from, note, scope } = view.state.values;
    if (from.value.selected_date > "2030") return ack({ response_action: "errors", errors: { from: "In the future" } });
    const plan = [
      pipeline.value.selected_option.value,
      from.value.selected_date,
      note.value.value ?? "no note",
      scope.value.selected_options.length > 0 ? "all" : "missing",
    ];
    const next = { type: "modal", title: plain("Plan"), blocks: [section(plan.join(", "))] };
    return ack({ response_action: "update", view: next });
  });
  app.event("app_home_opened", async ({ event, client }) => {
    const blocks = [section("No open incidents"), actions(button("Backfill", "open"))];
    await client.views.publish({ user_id: event.user, view: { type: "home", blocks } });
  });
  if (mode === "socket") await app.start();
  else {
    const server = await app.start({ port: 0, host: "127.0.0.1" });
    slack.deliverTo(`http://127.0.0.1:${server.address().port}/slack/events`);
  }
  return { seen, stop: () => app.stop() };
}
