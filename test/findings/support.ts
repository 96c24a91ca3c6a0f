import { DAY } from "../../src/model/clock.js";
import { startBot } from "../support/bot.js";
import { copyStep, daily, documents, LOCAL } from "../support/project.js";

/** Clear of holidays for two months. 1 June 2020 is a Monday. */
export const FIRST_DAY = "2020-06-01";

/** The date of the nth day, counted from 0. */
export const day = (n) => new Date(Date.parse(FIRST_DAY) + n * DAY).toISOString().slice(0, 10);
/** Ten minutes after the nth day's window falls due. */
export const dueOf = (n) => `${day(n + 1)}T00:10:00Z`;

export const source = (days) => documents(Object.fromEntries(days.map((counts, n) => [day(n), counts])));
export const steady = (days, counts) => Array.from({ length: days }, () => counts);

/** A daily pipeline `users` whose source holds `days`, with the first `caughtUp` of them copied. */
export async function usersBot(days, { caughtUp = days.length - 1, pipeline = {}, config = {}, ...options } = {}) {
  const users = daily({ users: copyStep("users") }, { schedule: { every: "1d", start: FIRST_DAY }, ...pipeline });
  const bot = await startBot({
    config: { connections: LOCAL, defaults: QUIET, pipelines: { users }, ...config },
    files: { "data/users.jsonl": source(days) },
    at: dueOf(caughtUp - 1),
    ...options,
  });
  await bot.settle();
  return bot;
}

export const QUIET = { notify: { remind: { times: 0 } } };

export const alerts = (bot) =>
  bot.slack.messages().filter((message) => /^⚠️ (?!Digest|ダイジェスト)/.test(message.text));
export const findingsOf = async (bot, words) => (await bot.windows(words)).flatMap((window) => window.findings);

/** Records a run of one step as an engine would. `result` undefined leaves it running. */
export function record(ledger, { pipeline, start, length = DAY, result, took = 60_000, imported = false, state }) {
  const end = start + length;
  return ledger.transaction(async (store) => {
    const window = await store.windows.open(pipeline, { start, end, address: start }, end);
    const times = { startedAt: end, endedAt: result || state ? end + took : null };
    await store.runs.endAllOf(window.id, end);
    const run = await store.runs.add({
      ...{ windowId: window.id, state: times.endedAt ? "ended" : "open", imported, createdAt: end },
      ...times,
    });
    const stepId = await store.steps.save({
      ...{ windowId: window.id, runId: run.id, pipeline, address: start, name: "copy", position: 0, role: "copy" },
      ...{ state: state ?? (result ? "succeeded" : "running"), result, ...times },
    });
    if (result) await store.steps.addAttempt({ stepId, runId: run.id, outcome: "succeeded", result, ...times });
    await store.windows.refresh(window.id, end + took);
    return window.id;
  });
}

/** Pipelines that the bot knows but never schedules, for windows that `record` supplies. */
export function recordedBot({ names = ["orders"], settings = {}, config = {}, ...options } = {}) {
  const copy = (name) => ({
    from: { connection: "data", path: "a.jsonl" },
    to: { connection: "lake", path: `${name}.jsonl` },
  });
  const pipelines = Object.fromEntries(names.map((name) => [name, { steps: { copy: copy(name) }, ...settings }]));
  return startBot({ config: { connections: LOCAL, defaults: QUIET, pipelines, ...config }, ...options });
}
