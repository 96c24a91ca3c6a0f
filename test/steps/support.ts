import { rmSync } from "node:fs";
import Sqlite from "better-sqlite3";
import { startBot } from "../support/bot.js";

export const CONNECTIONS = {
  erp: { type: "sqlite", path: "erp.db" },
  dw: { type: "sqlite", path: "dw.db" },
  lake: { type: "local", root: "lake" },
};

export const HOURLY = { every: "1h", start: "2024-06-05T00:00" };
export const TO_FILES = { connection: "lake", path: "@{item().name}/@{item().fileName}.jsonl" };

/** Runs statements on a SQLite file, or gives the rows of a select. */
export function sqlite(path, text) {
  const database = new Sqlite(path);
  try {
    return /^\s*select/i.test(text) ? database.prepare(text).raw().all() : void database.exec(text);
  } finally {
    database.close();
  }
}

/** A bot with the hourly pipeline `erp`, whose first window is due. `schema` fills its source. */
export async function startTables(
  schema,
  pipeline,
  { connections = {}, files = {}, state = undefined, at = "2024-06-05T01:10:00Z" } = {},
) {
  const configWith = (changes) => ({
    state,
    defaults: { notify: { remind: { times: 0 } } },
    connections: { ...CONNECTIONS, ...connections },
    pipelines: {
      erp: { schedule: HOURLY, each: { from: { connection: "erp" }, to: TO_FILES }, ...pipeline, ...changes },
    },
  });
  const bot = await startBot({ config: configWith({}), files, at });
  const erp = (text) => sqlite(bot.path("erp.db"), text);
  erp(schema);
  return Object.assign(bot, {
    erp,
    remove: (name) => rmSync(bot.path(name)),
    dw: (text) => sqlite(bot.path("dw.db"), text),
    reconfigure: (changes) => bot.restart(configWith(changes)),
    nextHour: () => bot.settleAfter(3_600_000),
    /** `name status rows` for each step of a window. */
    steps: async (window = "last") =>
      (await bot.windows(`erp ${window}`))[0].steps.map(({ name, status, rows }) => `${name} ${status} ${rows}`),
    /** The `id` of every row in a table's files. */
    ids: (table) =>
      bot
        .list(`lake/${table}`)
        .flatMap((file) => bot.read(`lake/${table}/${file}`).trim().split("\n"))
        .map((line) => JSON.parse(line).id)
        .sort(),
    watermark: async (name) => (await bot.app.ledger.watermarks.get({ pipeline: "erp", name, variant: "" }))?.value,
  });
}
