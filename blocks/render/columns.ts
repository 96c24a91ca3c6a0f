import stringWidth from "string-width";
import type { Table } from "../doc.js";
import { graphemes, sum } from "./plain.js";

export type Rows = readonly (readonly string[])[];

const NARROWEST = 10;

/**
 * Lines up cells for a fixed-width font and gives one string a row. Text that is too wide wraps within its column:
 * to `preferred` if that breaks no word and takes about two lines, otherwise to `widest`.
 */
export function alignRows(rows: Rows, columns: Table["columns"], widest: number, preferred = widest): string[] {
  const measure = (size: (cell: string) => number): number[] =>
    columns.map((_, index) => rows.reduce((most, row) => Math.max(most, size(row[index] ?? "")), 0));
  const natural = measure((cell) => stringWidth(cell));
  const total = (widths: readonly number[], gap: number): number => sum(widths) + gap * (widths.length - 1);
  let widths = natural;
  let gap = 2;
  if (total(natural, gap) > preferred) {
    const unbroken = measure((cell) =>
      Math.max(Math.ceil(stringWidth(cell) / 2), ...cell.split(" ", 50).map((word) => stringWidth(word))),
    );
    const broken = natural.map((width, index) => (columns[index]?.align ? width : Math.min(width, NARROWEST)));
    const fits = total(unbroken, 1) <= preferred;
    if (fits || total(natural, gap) > widest) gap = 1;
    widths = narrowed(natural, fits ? unbroken : broken, total(natural, gap) - (fits ? preferred : widest));
  }
  return rows.map((row) => {
    const cells = widths.map((width, index) => wrap(row[index] ?? "", width));
    const lineAt = (line: number): string =>
      cells
        .map((cell, index) => pad(cell[line] ?? "", widths[index] as number, columns[index]?.align))
        .join(" ".repeat(gap))
        .trimEnd();
    return Array.from({ length: Math.max(...cells.map((cell) => cell.length)) }, (_, line) => lineAt(line)).join("\n");
  });
}

/** Takes `excess` from the widest columns first. */
function narrowed(natural: readonly number[], least: readonly number[], excess: number): number[] {
  const widths = [...natural];
  for (let left = excess; left > 0; left--) {
    const spare = widths.map((width, index) => (width > (least[index] as number) ? width : 0));
    const widest = Math.max(...spare);
    if (widest === 0) break;
    widths[spare.indexOf(widest)] = widest - 1;
  }
  return widths;
}

function wrap(text: string, width: number): string[] {
  if (stringWidth(text) <= width) return [text];
  const pieces = text
    .split(/(?<= )/)
    .flatMap((word) =>
      stringWidth(word.trimEnd()) <= width ? word : [...graphemes(word)].map(({ segment }) => segment),
    );
  const lines: string[] = [];
  let [line, used] = ["", 0];
  for (const piece of pieces) {
    if (used > 0 && piece !== " " && used + stringWidth(piece.trimEnd()) > width) {
      lines.push(line.trimEnd());
      [line, used] = ["", 0];
    }
    line += piece;
    used += stringWidth(piece);
  }
  return [...lines, line.trimEnd()];
}

function pad(text: string, width: number, align: "right" | undefined): string {
  const spaces = " ".repeat(Math.max(0, width - stringWidth(text)));
  return align ? spaces + text : text + spaces;
}
