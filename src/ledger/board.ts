import { sql } from "kysely";
import type { Db } from "./tables.js";

/** Written out, not bound, so that the planner can use the partial index. */
const ALERTING = sql<boolean>`state = 'open' and severity = 'severe'`;

/** What is wrong or at work now. Each query reads an index of just that, so none grows with the history. */
export class Board {
  constructor(private readonly db: Db) {}

  private get alerting() {
    return this.db.selectFrom("findings").where(ALERTING);
  }

  async troubledPipelines(): Promise<Set<string | null>> {
    const rows = await this.alerting.select("pipeline").distinct().execute();
    return new Set(rows.map(({ pipeline }) => pipeline));
  }

  async troubledAmong(pipeline: string, windowIds: readonly number[]): Promise<Set<number | null>> {
    if (windowIds.length === 0) return new Set();
    const query = this.alerting.select("windowId").where("pipeline", "=", pipeline).where("windowId", "in", windowIds);
    return new Set((await query.execute()).map(({ windowId }) => windowId));
  }

  async waitingWindows(): Promise<number> {
    const { windows } = await this.db
      .selectFrom("windows")
      .select(({ fn }) => fn.countAll<number>().as("windows"))
      .where("status", "=", "waiting")
      .executeTakeFirstOrThrow();
    return windows;
  }

  /** The backfills and reruns of many windows that have not ended, oldest first. */
  async batchesUnderway(): Promise<number[]> {
    // The cross joins hold SQLite to this order, which starts from the few active windows.
    const { rows } = await sql<{ id: number }>`
      select distinct requests.id from windows cross join "requestWindows" cross join requests
      where windows.status in ('running', 'waiting') and "windowId" = windows.id
        and requests.id = "requestId" and requests.batch = 1
      order by requests.id`.execute(this.db);
    return rows.map(({ id }) => id);
  }
}
