import { DAY } from "../../src/model/clock.js";
import { type CosmosStandIn, startCosmos } from "../cosmos/start.js";
import { FILE_SYSTEM } from "../daily-copy.js";
import { userDocuments } from "../documents.js";
import { type LakeStandIn, startLake } from "../lake/start.js";
import { type Postgres, startPostgres } from "../postgres.js";

export const FIRST_DAY = Date.parse("2019-12-01T00:00:00Z");

const ROWS_A_DAY = { JP: 60, US: 40, DE: 20 };

/** The servers that are slow to start, which scenarios take turns to use. */
export interface Surroundings {
  readonly cosmos: CosmosStandIn;
  readonly lake: LakeStandIn;
  readonly postgres: Postgres;
  stop(): Promise<void>;
}

export function documentsOf(day: number): object[] {
  return [...userDocuments({ start: FIRST_DAY + day * DAY, count: ROWS_A_DAY })];
}

export async function startSurroundings(): Promise<Surroundings> {
  const [cosmos, lake, postgres] = await Promise.all([startCosmos(), startLake(), startPostgres()]);
  await lake.createContainer(FILE_SYSTEM);
  const stop = async (): Promise<void> => void (await Promise.all([cosmos.stop(), lake.stop(), postgres.stop()]));
  return { cosmos, lake, postgres, stop };
}
