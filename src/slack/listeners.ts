import type { App, BlockButtonAction, RespondFn } from "@slack/bolt";
import type { Doc } from "../../blocks/doc.js";
import type { Click } from "../../blocks/format.js";
import { presentProblem } from "../../blocks/notice.js";
import { renderMessage } from "../../blocks/render/slack.js";
import { voiceFor } from "../../blocks/voice.js";
import type { Actor } from "../commands/authorise.js";
import type { Dispatcher } from "../commands/dispatcher.js";
import type { Reply } from "../commands/reply.js";
import type { Context } from "../ledger/context.js";
import { problemOf } from "../model/problem.js";
import { redact } from "../model/redact.js";
import type { People } from "./people.js";
import { wordsOf } from "./typed-text.js";

export interface Listening {
  readonly context: Context;
  readonly dispatcher: Dispatcher;
  readonly people: People;
  /** Called when a command has given the engines something to do. */
  wake(): void;
}

/** Only the person who asked sees it. A `response_url` may refuse tables, and then gets classic blocks. */
async function show({ context }: Listening, respond: RespondFn, doc: Doc, replace: boolean): Promise<void> {
  const send = (style: "rich" | "classic"): Promise<unknown> =>
    respond({
      ...renderMessage(doc, { style, locale: context.config.locale }),
      response_type: "ephemeral",
      replace_original: replace,
    });
  await send("rich").catch(() => send("classic"));
}

async function ask(listening: Listening, user: string, call: (actor: Actor) => Promise<Reply>): Promise<Reply> {
  const { config } = listening.context;
  try {
    const reply = await call(await listening.people.actor(user));
    if (reply.outcome === "applied") listening.wake();
    return reply;
  } catch (error) {
    return {
      outcome: "refused",
      doc: presentProblem(redact(problemOf(error), config.secrets), voiceFor(config, "slack")),
    };
  }
}

/** Listeners only acknowledge, call the dispatcher and reply. */
export function listen(app: App, listening: Listening): void {
  const { dispatcher } = listening;

  app.command(/.*/, async ({ ack, command, respond }) => {
    await ack();
    const words = wordsOf(command.text, command.command);
    const key = `slash:${command.trigger_id}`;
    const reply = await ask(listening, command.user_id, (actor) => dispatcher.dispatch({ words, actor, key }));
    await show(listening, respond, reply.doc, false);
  });

  app.action<BlockButtonAction>(/^command:/, async ({ ack, action, body, respond }) => {
    await ack();
    const { words, seen } = JSON.parse(action.value ?? "") as Click;
    const key = seen === undefined ? `click:${body.trigger_id}` : `click:${JSON.stringify([words, seen])}`;
    const reply = await ask(listening, body.user.id, (actor) => dispatcher.dispatch({ words, actor, key }));
    await show(listening, respond, reply.doc, false);
  });

  for (const answer of ["confirm", "decline"] as const) {
    app.action<BlockButtonAction>(new RegExp(`^${answer}:`), async ({ ack, action, body, respond }) => {
      await ack();
      const reply = await ask(listening, body.user.id, (actor) => dispatcher[answer](Number(action.value), actor));
      await show(listening, respond, reply.doc, reply.outcome !== "refused");
    });
  }

  app.action(/^link:/, ({ ack }) => ack());
}
