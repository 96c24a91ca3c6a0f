import type { Outcome } from "../model/records.js";
import type { Period } from "../model/window.js";
import type { Db } from "./tables.js";

/** All that is left of windows past their retention. A run of them that ended alike is one row, however long. */
export class Outcomes {
  constructor(private readonly db: Db) {}

  async add({ pipeline, start, end, status }: Outcome): Promise<void> {
    const touching = await this.db
      .deleteFrom("outcomes")
      .where("pipeline", "=", pipeline)
      .where("end", ">=", start)
      .where("start", "<=", end)
      .where("status", "=", status)
      .returning(["start", "end"])
      .execute();
    const joined = {
      start: Math.min(start, ...touching.map((each) => each.start)),
      end: Math.max(end, ...touching.map((each) => each.end)),
    };
    await this.db
      .insertInto("outcomes")
      .values({ pipeline, status, ...joined })
      .execute();
  }

  /** Gives a lookup of how each of `windows` ended, if retention has taken its record. */
  async of(pipeline: string, windows: readonly Period[]): Promise<(window: Period) => Outcome["status"] | undefined> {
    if (windows.length === 0) return () => undefined;
    const outcomes = await this.db
      .selectFrom("outcomes")
      .selectAll()
      .where("pipeline", "=", pipeline)
      .where("end", ">", Math.min(...windows.map(({ start }) => start)))
      .where("start", "<", Math.max(...windows.map(({ end }) => end)))
      .execute();
    return ({ start, end }) => outcomes.find((each) => each.start < end && start < each.end)?.status;
  }
}
