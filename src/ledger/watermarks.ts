import type { Watermark, WatermarkKey } from "../model/watermark.js";
import type { Db, QueuedStep } from "./tables.js";

export class Watermarks {
  constructor(private readonly db: Db) {}

  get({ pipeline, name, variant }: WatermarkKey): Promise<Watermark | undefined> {
    return this.within(pipeline).where("name", "=", name).where("variant", "=", variant).executeTakeFirst();
  }

  of(pipeline: string): Promise<Watermark[]> {
    return this.within(pipeline).orderBy("name").orderBy("variant").execute();
  }

  async save(watermark: Watermark): Promise<void> {
    await this.db
      .insertInto("watermarks")
      .values(watermark)
      .onConflict((conflict) => conflict.columns(["pipeline", "name", "variant"]).doUpdateSet(watermark))
      .execute();
  }

  /** The steps on this watermark, in any window, whose commit has no known outcome. */
  unsettled({ pipeline, name, variant }: WatermarkKey): Promise<QueuedStep[]> {
    return this.db
      .selectFrom("steps")
      .selectAll()
      .where("intent", "is not", null)
      .where("pipeline", "=", pipeline)
      .where("name", "=", name)
      .where("variant", "=", variant)
      .where("mode", "=", "incremental")
      .execute();
  }

  private within(pipeline: string) {
    return this.db.selectFrom("watermarks").selectAll().where("pipeline", "=", pipeline);
  }
}
