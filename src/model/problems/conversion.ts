/** A line of a file or, without a file, a row's number. */
interface RowPlace {
  file?: string;
  line: number;
}

export type ValueFault = "unreadable" | "tooLong" | "outOfRange" | "losesDigits" | "missing";

export type MappingFault =
  | "notJson"
  | "notTranslator"
  | "expression"
  | "unknownKey"
  | "wrongValue"
  | "noColumn"
  | "unknownType"
  | "badPath"
  | "nestedSink"
  | "needsJson"
  | "needsTable"
  | "notArray";

export interface ConversionProblems {
  formatUnknown: { path: string };
  binaryOnly: Record<string, never>;
  binaryNeedsOneFile: { path: string; files: number };
  noFileMatches: { connection: string; path: string };
  fileEmpty: { file: string };
  filesDiffer: { file: string; first: string; column: string };
  encodingUnknown: { encoding: string };
  encodingWrong: { file: string; encoding: string; line?: number };
  encodingLacks: { encoding: string };
  punctuationUnfit: { setting: string };
  escapeAmbiguous: { file: string };
  parquetInvalid: { file: string };
  parquetFailed: { detail: string };
  spoolFull: { folder: string };

  rowWidth: RowPlace & { fields: number; columns: number };
  rowMisquoted: RowPlace;
  quoteUnclosed: RowPlace;
  rowTooLong: RowPlace & { megabytes: number };
  jsonArrayInvalid: RowPlace;
  valueUnfit: RowPlace & { column: string; type: string; fault: ValueFault };
  dateAmbiguous: RowPlace & { column: string };
  numberAmbiguous: RowPlace & { column: string };

  columnMissing: { column: string; setting: string; known: string };
  columnRepeated: { column: string };
  columnsUnmatched: { columns: string; known: string };
  headerlessNeedsMapping: { fields: number; columns: number };
  tooManyColumns: { limit: number };
  mappingInvalid: { at: string; fault: MappingFault };

  rowsRejected: { rows: number; output: string; line?: number };
  valuesRounded: { column: string; rows: number };
  columnKeptAsText: { column: string; type: string };
  mappedPathAbsent: { path: string };
}
