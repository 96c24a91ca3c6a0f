import { ALL_CHANNELS } from "../ledger/outbox.js";
import { MINUTE } from "../model/clock.js";
import type { Bot } from "../slack/bot.js";
import type { App } from "./app.js";
import type { Service } from "./service.js";

const STUCK_AFTER = 2 * MINUTE;

export interface Health {
  readonly ok: boolean;
  /** Names only, since the endpoint is open to anyone who can reach it. */
  readonly problems: readonly string[];
}

export async function checkHealth(app: App, service: Service, bot: Bot | undefined): Promise<Health> {
  const stuck = service.loops.filter((loop) => performance.now() - loop.succeededAt > STUCK_AFTER);
  const delivery = await app.ledger.outbox.troubles().then(
    (troubles) => troubles[ALL_CHANNELS]?.code ?? [],
    () => "state-unavailable",
  );
  const problems = [
    ...new Set([...stuck.map((loop) => `${loop.name}-stuck`), delivery, bot?.trouble()?.code ?? []].flat()),
  ];
  return { ok: problems.length === 0, problems };
}
