export type DatabaseFault =
  | "unreachable"
  | "busy"
  | "full"
  | "login"
  | "denied"
  | "firewall"
  | "certificate"
  | "noDatabase"
  | "statement"
  | "data"
  | "other";

export interface DatabaseProblems {
  databaseFailed: { connection: string; fault: DatabaseFault; detail: string; file?: string; line?: number };
  databaseUrlInvalid: { connection: string; example: string };
  databaseEntraUnverified: { connection: string };
  notADatabase: { connection: string; type: string };
  proceduresUnsupported: { procedure: string };
  sqlNameInvalid: { name: string };
  sqlValueUnbindable: Record<string, never>;
  queryNotOneSelect: Record<string, never>;
  tableMissing: { table: string };
  controlRowNotUnique: { table: string; key: string };

  notATimeColumn: { column: string; type: string };
  rowsWithoutWatermark: { column: string };
  tiesReadAgain: { column: string; limit: number };

  modeNeeded: { table: string };
  modeLacks: { mode: string; setting: string };
  modeUnfit: { mode: string };
  lookbackNeedsKey: { table: string };
  deleteCascades: { table: string; children: string };
  keyRepeated: { table: string; key: string };
  rowsOutsideWindow: { table: string; column: string };
  columnWouldChange: { column: string; type: string };
  loadOvertaken: { table: string };
  loadRepeated: { table: string; loaded: number; offered: number };
}
