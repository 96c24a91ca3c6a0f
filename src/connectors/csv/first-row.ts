import type { Cell } from "../table/rows.js";

const NUMBER = /^[-+(]?\p{Sc}?\s?\d[\d\s,']*(\.\d*)?(,\d+)?(e[-+]?\d+)?\s?[%)\p{Sc}]?$/iu;
const NO_VALUE = /^(|-+|\?|\\N|#?n\/?a|nan|null|none)$/i;

export const isFigure = (cell: string): boolean => /^[\d\s.,:/+-]+$/.test(cell);
export const isNumber = (cell: string): boolean => NUMBER.test(cell);

/** What values of one kind share: `C001` and `C17` are both `C9`. Words have no form, since names are words too. */
function formOf(cell: string): string | undefined {
  if (isNumber(cell)) return "9";
  if (/^\S+@\S+\.\w+$/.test(cell)) return "address";
  if (/^[\da-f-]{32,}$/i.test(cell)) return "identifier";
  if (/^(true|false)$/i.test(cell)) return "boolean";
  if (/^[A-Z]{2}$/.test(cell)) return "country";
  return /\d/.test(cell) ? cell.replace(/\d+/g, "9") : undefined;
}

/** `2023,2024` is how a wide table names its columns. */
function isInSeries(cells: readonly string[], column: number): boolean {
  const value = Number(cells[column]);
  const isStep = (offset: number, by: number): boolean => Number(cells[column + offset] || Number.NaN) === value + by;
  return value >= 1900 && value < 2100 && [-1, 1].some((offset) => isStep(offset, 1) || isStep(offset, -1));
}

/**
 * Whether the row that would be taken for the header is more like the rows under it than like their names.
 * With `needsProof`, a row that shows nothing either way counts as data.
 */
export function looksLikeData(first: readonly Cell[], rest: readonly (readonly Cell[])[], needsProof = false): boolean {
  const cells = first.map((cell) => cell?.trim() ?? "");
  if (/\d/.test(cells[0] ?? "") && isFigure(String(cells[0]))) return true;
  // Files that are joined end to end repeat their header.
  const rows = rest.filter((row) => !row.at(-1)?.includes(String(cells.at(-1))) || !row[0]?.includes(String(cells[0])));
  let [alike, unlike, recurs] = [0, 0, false];
  for (const [column, cell] of cells.entries()) {
    if (NO_VALUE.test(cell) || isInSeries(cells, column)) continue;
    const values = rows.map((row) => row[column]?.trim() ?? "").filter((value) => !NO_VALUE.test(value));
    const forms = values.map(formOf);
    const form = formOf(cell);
    if (values.length === 0) alike += Number(isFigure(cell));
    else if (form && 2 * forms.filter((other) => other === form).length >= values.length) alike++;
    else if (!form && forms.every(Boolean)) unlike++;
    recurs ||= values.includes(cell);
  }
  return unlike === 0 ? alike > 0 || recurs || (needsProof && rows.length > 0) : alike >= unlike;
}
