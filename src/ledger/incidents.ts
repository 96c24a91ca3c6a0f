import type { Insertable } from "kysely";
import type { Incident } from "../model/finding.js";
import type { Db, Tables } from "./tables.js";

export class Incidents {
  constructor(private readonly db: Db) {}

  private get all() {
    return this.db.selectFrom("incidents").selectAll();
  }

  add(incident: Insertable<Tables["incidents"]>): Promise<Incident> {
    return this.db.insertInto("incidents").values(incident).returningAll().executeTakeFirstOrThrow();
  }

  async update(id: number, changes: Partial<Incident>): Promise<void> {
    await this.db.updateTable("incidents").set(changes).where("id", "=", id).execute();
  }

  get(id: number): Promise<Incident | undefined> {
    return this.all.where("id", "=", id).executeTakeFirst();
  }

  openWithKey(key: string): Promise<Incident | undefined> {
    return this.all.where("key", "=", key).where("closedAt", "is", null).executeTakeFirst();
  }

  open(): Promise<Incident[]> {
    return this.all.where("closedAt", "is", null).orderBy("key").execute();
  }
}
