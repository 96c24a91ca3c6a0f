export type Access = "read" | "write";

export type JsonFault = "unexpected" | "unfinished" | "escape" | "number" | "control" | "depth" | "notObject" | "utf8";

export interface FilePlace {
  connection: string;
  path: string;
}

export interface StoreProblems {
  connectionUnfit: { connection: string; type: string; access: Access };
  settingMissing: { connection: string; setting: string };
  storeFailed: { connection: string; detail: string };

  pathRefused: { path: string; limit: number };
  pathBlocked: FilePlace;
  fileMissing: FilePlace;
  fileChanged: FilePlace;
  diskFull: FilePlace;
  folderDenied: FilePlace & { access: Access };

  gzipInvalid: { file: string };
  jsonLineInvalid: { file: string; line: number; column: number; fault: JsonFault };
  jsonLineTooLong: { file: string; line: number; limitMiB: number };
  rowsWithoutTime: { field: string };
  windowByWithoutPeriod: { field: string };

  storeAddressInvalid: { connection: string; example: string };
  storeAddressInsecure: { connection: string };
  storeKeyNeeded: { connection: string };
  storeKeyRefused: { connection: string };
  storeSignInFailed: { connection: string };
  storeDenied: { connection: string; access: Access; target: string; role: string };
  storeFirewalled: { connection: string };
  storeUnreachable: { connection: string; host: string; detail: string };
  storeThrottled: { connection: string };
  storeContainerMissing: { connection: string; container: string };

  cosmosContainerMissing: { connection: string; database: string; container: string };
  cosmosDatabaseMissing: { connection: string; database: string };
  cosmosThrottled: { connection: string; seconds: number };
  cosmosQueryRefused: { container: string; detail: string };
  cosmosPartitionsChanged: { container: string };
  cosmosValueMisplaced: { position: number };
  cosmosWindowByUnfit: { field: string };
}
