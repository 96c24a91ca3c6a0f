import type { Insertable } from "kysely";
import type { Finding, FindingScope } from "../model/finding.js";
import type { Db, Tables } from "./tables.js";

export class Findings {
  constructor(private readonly db: Db) {}

  private get all() {
    return this.db.selectFrom("findings").selectAll().orderBy("id");
  }

  add(finding: Insertable<Tables["findings"]>): Promise<Finding> {
    return this.db.insertInto("findings").values(finding).returningAll().executeTakeFirstOrThrow();
  }

  async update(id: number, changes: Partial<Finding>): Promise<void> {
    await this.db.updateTable("findings").set(changes).where("id", "=", id).execute();
  }

  /** Open, or dismissed while their cause may still be there. */
  standing({ windowId, pipeline, factory }: FindingScope): Promise<Finding[]> {
    const standing = this.all.where("state", "!=", "resolved");
    if (windowId) return standing.where("windowId", "=", windowId).execute();
    const windowless = standing.where("windowId", "is", null);
    if (pipeline) return windowless.where("pipeline", "=", pipeline).execute();
    return windowless
      .where("pipeline", "is", null)
      .where("factory", "=", factory ?? "")
      .execute();
  }

  open(pipeline?: string): Promise<Finding[]> {
    const open = this.all.where("state", "=", "open");
    return (pipeline === undefined ? open : open.where("pipeline", "=", pipeline)).execute();
  }

  ofIncident(incidentId: number): Promise<Finding[]> {
    return this.all.where("incidentId", "=", incidentId).execute();
  }

  async anyOpenIn(incidentId: number): Promise<boolean> {
    const query = this.db.selectFrom("findings").select("id").where("incidentId", "=", incidentId);
    return (await query.where("state", "=", "open").limit(1).executeTakeFirst()) !== undefined;
  }
}
