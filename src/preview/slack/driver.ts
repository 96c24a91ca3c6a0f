import type { Button, PlainTextOption } from "@slack/types";
import { reply } from "./api/hooks.js";
import { teamOf } from "./api/identity.js";
import { pushView, viewContentOf, wireView } from "./api/views.js";
import type { Context, Responder } from "./context.js";
import { buttonsIn, type Control, fillIn, inputsIn, namesOf } from "./controls.js";
import { type Delivery, type Envelope, envelopeOf, type Receipt } from "./delivery.js";
import { attempt } from "./log.js";
import type { Channel, InputValues, Message, OpenView, User } from "./model.js";
import { homeOpened, inMessage, interaction, inView, issueResponseUrl, issueTrigger } from "./payloads.js";
import { Refusal, refuseInvalid } from "./refusal.js";
import { validateOptions } from "./validate.js";
import { waitFor } from "./wait.js";
import type { Fields } from "./walk.js";
import { APP, TEAM } from "./workspace.js";

export interface Ack extends Receipt {
  /** Waits for the first message that answered this very command or click, in the ack or by its response_url. */
  reply(): Promise<Message>;
  /** Sends the same envelope again. */
  redeliver(): Promise<Ack>;
}

export interface CommandOptions {
  readonly user?: User;
  readonly channel?: Channel;
  readonly name?: string;
}

/** Does what a person does in Slack. */
export class Driver {
  constructor(
    protected readonly context: Context,
    protected readonly delivery: Delivery,
    readonly user: User,
    readonly channel: Channel,
  ) {}

  /** Types `/pipeline TEXT`. */
  command(text: string, options: CommandOptions = {}): Promise<Ack> {
    const { user = this.user, channel = this.channel, name = "/pipeline" } = options;
    const [response_url, responder] = issueResponseUrl(this.context, user, channel.id);
    const envelope = envelopeOf("slash_commands", {
      ...{ command: name, text, response_url, trigger_id: issueTrigger(this.context, user) },
      ...{ user_id: user.id, user_name: user.name, channel_id: channel.id, channel_name: channel.name },
      ...{ team_id: teamOf(user), team_domain: TEAM.domain, api_app_id: APP.id, is_enterprise_install: "false" },
    });
    return this.#send(envelope, responder, (body) => {
      if (body.text || body.blocks) reply(responder, body, this.context);
    });
  }

  /** Clicks a button as it stands in the given copy, which may be stale, as on a slow screen. */
  click(target: Message | OpenView, label: string, options: { readonly user?: User } = {}): Promise<Ack> {
    const buttons = buttonsIn(target.blocks);
    const button = buttons.find(({ element }) => element.text.text === label);
    const labels = buttons.map(({ element }) => element.text.text).join(", ") || "none";
    if (!button) return Promise.reject(new Error(`No button "${label}". There are: ${labels}.`));
    return this.press(target, button, options.user);
  }

  press(target: Message | OpenView, button: Control<Button>, by?: User): Promise<Ack> {
    const { context } = this;
    const user = by ?? this.#viewerOf("ts" in target ? target.visibleTo : target.user);
    const { element, block_id, action_id } = button;
    const { type, text, value, style, url } = element;
    const action_ts = context.workspace.nextTimestamp();
    const [response_url, responder] = "ts" in target ? issueResponseUrl(context, user, target.channel, target) : [];
    const payload = {
      ...interaction("block_actions", user),
      ...("ts" in target ? inMessage(context, target) : inView(target)),
      ...{ response_url, trigger_id: issueTrigger(context, user) },
      actions: [{ type, text, value, style, url, block_id, action_id, action_ts }],
    };
    return this.#send(envelopeOf("interactive", payload), responder);
  }

  /** Fills in a modal and submits it. Field errors come back in `body.errors`, by block_id. */
  async submit(view: OpenView, given: InputValues = {}): Promise<Ack> {
    const { values, errors } = fillIn(view.blocks, given);
    if (Object.keys(errors).length > 0) {
      return this.#ackOf({ latencyMs: 0, body: { response_action: "errors", errors } }, () => this.submit(view, given));
    }
    const user = this.#viewerOf(view.user);
    const payload = {
      ...interaction("view_submission", user),
      ...{ view: wireView(view, values), trigger_id: issueTrigger(this.context, user), response_urls: [] },
    };
    return this.#send(envelopeOf("interactive", payload), undefined, (body) => this.#afterSubmit(view, body));
  }

  async close(view: OpenView): Promise<void> {
    if (view.type !== "modal") return;
    const { workspace } = this.context;
    workspace.closeViews(view.clear_on_close ? workspace.viewsOf(view.user, "modal") : [view]);
    if (!view.notify_on_close) return;
    const closed = { view: wireView(view), is_cleared: !!view.clear_on_close };
    await this.#send(
      envelopeOf("interactive", { ...interaction("view_closed", this.#viewerOf(view.user)), ...closed }),
    );
  }

  /** Types into an external select, named by label, block_id or action_id. */
  async suggest(view: OpenView, input: string, query: string): Promise<PlainTextOption[]> {
    const control = inputsIn(view.blocks).find((candidate) => namesOf(candidate).includes(input));
    if (control?.element.type !== "external_select") throw new Error(`No external select "${input}".`);
    if (query.length < (control.element.min_query_length ?? 3)) return [];
    const { block_id, action_id } = control;
    const asked = { ...interaction("block_suggestion", this.#viewerOf(view.user)), ...inView(view) };
    const envelope = envelopeOf("interactive", { ...asked, block_id, action_id, value: query });
    const { body, error } = await this.#send(envelope, undefined, (options) =>
      refuseInvalid(validateOptions(options), "invalid_arguments"),
    );
    if (error) throw new Error(`The app gave no options: ${error}.`);
    const groups = (body?.option_groups ?? [body]) as { options: PlainTextOption[] }[];
    return groups.flatMap(({ options }) => options);
  }

  /** Opens the Home tab. The app publishes it after its acknowledgement. */
  openHome(user: User = this.user): Promise<Ack> {
    return this.#send(envelopeOf("events_api", homeOpened(this.context, user)));
  }

  #viewerOf(id: string | undefined): User {
    return this.context.workspace.users.get(id ?? "") ?? this.user;
  }

  #afterSubmit(view: OpenView, { response_action, view: next, errors }: Fields): void {
    const { workspace } = this.context;
    if (response_action === "update") workspace.showView(view.user, viewContentOf(next, "modal"), view.id);
    else if (response_action === "push") pushView(this.context, view.user, viewContentOf(next, "modal"));
    else if (response_action === "clear") workspace.closeViews(workspace.viewsOf(view.user, "modal"));
    else if (response_action !== "errors") workspace.closeViews([view]);
    const inputs = inputsIn(view.blocks).map(({ block_id }) => block_id);
    const stray = Object.keys(errors ?? {}).filter((id) => !inputs.includes(id));
    refuseInvalid(
      stray.map((id) => `/errors/${id}: no input has this block_id`),
      "invalid_arguments",
    );
  }

  async #send(envelope: Envelope, responder?: Responder, onAck?: (body: Fields) => void, retry = 0): Promise<Ack> {
    const receipt = await this.delivery.deliver(envelope, retry);
    const body = receipt.body ?? {};
    const isRefused = !receipt.error && attempt(this.context, "ack", body, () => onAck?.(body)) instanceof Refusal;
    const again = (): Promise<Ack> => this.#send(envelope, responder, onAck, retry + 1);
    return this.#ackOf(isRefused ? { ...receipt, error: "dispatch_failed" } : receipt, again, responder);
  }

  #ackOf(receipt: Receipt, redeliver: () => Promise<Ack>, responder?: Responder): Ack {
    return { ...receipt, redeliver, reply: () => waitFor(this.context, () => responder?.firstReply) };
  }
}
