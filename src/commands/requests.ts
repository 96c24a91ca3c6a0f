import { presentBegun, presentNothing, presentProposal, presentRepeat } from "../../blocks/plan.js";
import type { Store } from "../ledger/ledger.js";
import type { Engine, Order, Plan } from "../model/engine.js";
import type { EngineKind } from "../model/records.js";
import type { AuditEntry, Request } from "../model/request.js";
import type { PlanView } from "../model/views/request.js";
import { pipelineNamed } from "../views/pipelines.js";
import { describePlan } from "../views/plan.js";
import type { Arguments } from "./arguments.js";
import { type Actor, requireOperator } from "./authorise.js";
import type { Adjustment, Turn } from "./command.js";
import { hasWork, isWithin, joiningUnderway, needsConfirming, pipelineOf } from "./orders.js";
import type { Reply } from "./reply.js";
import { beginRollout, withPacing } from "./rollout.js";

export type Engines = Readonly<Partial<Record<EngineKind, Engine<Store>>>>;

/** A turn inside one transaction, so that two people asking together cannot both find the work undone. */
export interface Deal extends Turn {
  readonly engines: Engines;
  readonly actor: Actor;
}

export interface Asked {
  readonly kind: Order["kind"];
  readonly command: string;
  readonly key: string | null;
  readonly orders: readonly Order[];
  /** `yes` applies any plan without asking; `ask` has any plan confirmed; `dry` only shows it. */
  readonly answer?: "yes" | "ask" | "dry";
}

async function engineOf(deal: Deal, { pipeline }: Order): Promise<Engine<Store>> {
  return deal.engines[(await pipelineNamed(deal, pipeline)).engine] as Engine<Store>;
}

async function planAll(deal: Deal, orders: readonly Order[]): Promise<Plan[]> {
  const plans: Plan[] = [];
  for (const order of orders) plans.push(await (await engineOf(deal, order)).plan(order, deal.store, deal.now));
  return deal.actor.via === "shell" ? plans.map(joiningUnderway) : plans;
}

async function describeAll(deal: Deal, plans: readonly Plan[]): Promise<PlanView[]> {
  const views: PlanView[] = [];
  for (const plan of plans) views.push(await describePlan(deal, plan));
  return views;
}

const kindOf = ({ plans }: Request): Order["kind"] => (plans[0] as Plan).order.kind;

function audit({ store, now, actor }: Deal, { id, command }: Request, outcome: AuditEntry["outcome"]): Promise<void> {
  return store.audit.add({ at: now, actor: actor.id, command, outcome, requestId: id });
}

async function propose(deal: Deal, request: Request, changed = false): Promise<Reply> {
  const { id: requestId, plans } = request;
  const proposal = { kind: kindOf(request), plans: await describeAll(deal, plans), requestId, changed };
  return {
    outcome: "proposed",
    doc: withPacing(presentProposal(proposal, deal.voice), plans, deal.voice),
    requestId,
    plans,
  };
}

async function apply(deal: Deal, request: Request): Promise<Reply> {
  const { store, now } = deal;
  const { id: requestId, plans } = request;
  const kind = kindOf(request);
  const doc = presentBegun(kind, await describeAll(deal, plans), deal.voice);
  const windowIds: number[][] = [];
  const probe = await beginRollout(deal, request);
  for (const plan of probe ? [probe] : plans.filter(hasWork))
    windowIds.push(await (await engineOf(deal, plan.order)).apply(plan, store, requestId, now));
  await store.requests.follow(requestId, windowIds.flat());
  const batch = kind === "backfill" || (kind === "rerun" && !probe && windowIds.flat().length > 1);
  await store.requests.update(requestId, { state: "applied", batch, actor: deal.actor.id, plans, createdAt: now });
  await audit(deal, request, "applied");
  return { outcome: "applied", doc: withPacing(doc, plans, deal.voice), requestId, plans };
}

async function nothingToDo(deal: Deal, kind: Order["kind"], plans: readonly Plan[]): Promise<Reply> {
  return { outcome: "nothing", doc: presentNothing(kind, await describeAll(deal, plans), deal.voice), plans };
}

/** What a second delivery, click or confirmation of the same request gets. */
export function repeat(deal: Deal, request: Request): Promise<Reply> | Reply {
  return request.state === "proposed"
    ? propose(deal, request)
    : { outcome: "nothing", doc: presentRepeat(request.actor, deal.voice) };
}

export async function submit(deal: Deal, { kind, command, key, orders, answer }: Asked): Promise<Reply> {
  const plans = await planAll(deal, orders);
  if (!plans.some(hasWork)) return nothingToDo(deal, kind, plans);
  await requireOperator(deal, deal.actor, plans.filter(hasWork).map(pipelineOf));
  if (answer === "dry")
    return {
      outcome: "shown",
      doc: presentProposal({ kind, plans: await describeAll(deal, plans) }, deal.voice),
      plans,
    };
  const request = await deal.store.requests.add({
    key,
    actor: deal.actor.id,
    command,
    plans,
    state: "proposed",
    batch: false,
    createdAt: deal.now,
  });
  if (answer === "yes" || (answer !== "ask" && !needsConfirming(plans))) return apply(deal, request);
  await audit(deal, request, "proposed");
  return propose(deal, request);
}

export async function adjust(
  deal: Deal,
  adjustment: Adjustment,
  args: Arguments,
  asked: Pick<Asked, "command" | "key">,
): Promise<Reply> {
  const { store, actor, now } = deal;
  const { doc, pipelines, anyOperator } = await adjustment.act(args, deal, actor.id);
  await requireOperator(deal, actor, pipelines, anyOperator);
  const applied = { actor: actor.id, plans: [], state: "applied", batch: false, createdAt: now } as const;
  const request = await store.requests.add({ ...asked, ...applied });
  await audit(deal, request, "applied");
  return { outcome: "applied", doc, requestId: request.id };
}

/** Windows may have run since they were named, so each is looked up again. */
async function refreshed({ store }: Deal, order: Order): Promise<Order> {
  if (!("windows" in order)) return order;
  const unrecorded = order.windows.filter(({ id }) => id === undefined);
  if (unrecorded.length === 0) return order;
  const starts = unrecorded.map(({ start }) => start);
  const records = await store.windows.around(order.pipeline, {
    start: Math.min(...starts),
    end: Math.max(...starts) + 1,
  });
  const ids = new Map(records.map(({ id, start, end }) => [`${start} ${end}`, id]));
  const windows = order.windows.map((window) => ({
    ...window,
    id: window.id ?? ids.get(`${window.start} ${window.end}`),
  }));
  return { ...order, windows };
}

/** Plans again, and applies only what the person has seen. */
export async function confirm(deal: Deal, request: Request): Promise<Reply> {
  const orders: Order[] = [];
  for (const { order } of request.plans) orders.push(await refreshed(deal, order));
  const plans = await planAll(deal, orders);
  if (!plans.some(hasWork)) {
    await deal.store.requests.update(request.id, { state: "dropped", key: null });
    return nothingToDo(deal, kindOf(request), plans);
  }
  await requireOperator(deal, deal.actor, plans.filter(hasWork).map(pipelineOf));
  if (isWithin(plans, request.plans)) return apply(deal, { ...request, plans });
  await deal.store.requests.update(request.id, { plans });
  return propose(deal, { ...request, plans }, true);
}

export async function decline(deal: Deal, request: Request): Promise<void> {
  await deal.store.requests.update(request.id, { state: "dropped", key: null });
  await audit(deal, request, "declined");
}
