import type { Field } from "./field.js";

export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const LF = 0x0a;
export const CR = 0x0d;

export type Cell = string | null;

/**
 * A batch of rows as the CSV that Postgres reads and writes: UTF-8, commas, doubled quotes, LF, and nothing for NULL.
 * An index beside the bytes lets a value be checked or counted without being decoded.
 */
export class Rows {
  /** Set when these very bytes lie in a local file. */
  origin: { readonly file: LocalFile; readonly offset: number } | undefined = undefined;

  constructor(
    readonly bytes: Buffer,
    readonly width: number,
    /** Where each cell starts, row by row, and then where the bytes end. One separator follows each cell. */
    readonly starts: Int32Array,
    /** Each row's line in its file, or its number. */
    readonly lines: Float64Array,
    readonly file?: string,
  ) {}

  get count(): number {
    return this.lines.length;
  }

  start(row: number, column: number): number {
    return this.starts[row * this.width + column] as number;
  }

  end(row: number, column: number): number {
    return this.start(row, column + 1) - 1;
  }

  cell(row: number, column: number): Cell {
    return decodeCell(this.bytes, this.start(row, column), this.end(row, column));
  }

  cells(row: number): Cell[] {
    const cells: Cell[] = [];
    for (let column = 0; column < this.width; column++) cells.push(this.cell(row, column));
    return cells;
  }

  all(): Cell[][] {
    return Array.from(this.lines, (_, row) => this.cells(row));
  }

  rowBytes(row: number): Buffer {
    return this.bytes.subarray(this.start(row, 0), this.start(row + 1, 0) - 1);
  }

  placeOf(row: number): Place {
    return { file: this.file, line: this.lines[row] as number };
  }

  filter(keeps: (row: number) => boolean): Rows {
    const kept = new RowsBuilder(this.width, this.file);
    for (let row = 0; row < this.count; row++) {
      if (!keeps(row)) continue;
      for (let column = 0; column < this.width; column++) kept.copy(this, row, column);
      kept.endRow(this.lines[row] as number);
    }
    return kept.take();
  }
}

/** A source that a second reader can open for itself. */
export interface LocalFile {
  readonly path: string;
  readonly size: number;
  /** Fails if it has been written since before the first reader opened it. */
  requireUnchanged(): Promise<void>;
}

/** A line of a file or, without a file, a row's number. */
export interface Place {
  readonly file?: string;
  readonly line: number;
}

export interface Table {
  readonly fields: readonly Field[];
  readonly batches: AsyncIterable<Rows>;
}

export function decodeCell(bytes: Buffer, start: number, end: number): Cell {
  if (start === end) return null;
  if (bytes[start] !== QUOTE) return bytes.toString("utf8", start, end);
  return bytes.toString("utf8", start + 1, end - 1).replaceAll('""', '"');
}

export const quoted = (text: string): string => `"${text.replaceAll('"', '""')}"`;

// A bare `\.` would end the data for Postgres.
const NEEDS_QUOTES = /^$|[",\r\n]|^\\\.$/;
const BATCH_BYTES = 256 * 1024;

export class RowsBuilder {
  private bytes = Buffer.allocUnsafe(4096);
  private size = 0;
  private starts: number[] = [];
  private lines: number[] = [];

  constructor(
    private readonly width: number,
    private readonly file?: string,
  ) {}

  get isFull(): boolean {
    return this.size >= BATCH_BYTES;
  }

  add(cell: Cell): void {
    const text = cell === null ? "" : NEEDS_QUOTES.test(cell) ? quoted(cell) : cell;
    this.beginCell(text.length * 3);
    this.size += this.bytes.write(text, this.size);
    this.bytes[this.size++] = COMMA;
  }

  copy(from: Rows, row: number, column: number): void {
    const end = from.end(row, column);
    let at = from.start(row, column);
    this.beginCell(end - at);
    const { bytes } = this;
    let { size } = this;
    // Cells are short, and for them a loop is several times as fast as Buffer.copy.
    while (at < end) bytes[size++] = from.bytes[at++] as number;
    bytes[size] = COMMA;
    this.size = size + 1;
  }

  endRow(line: number): void {
    this.bytes[this.size - 1] = LF;
    this.lines.push(line);
  }

  addRow(cells: readonly Cell[], line: number): void {
    for (const cell of cells) this.add(cell);
    this.endRow(line);
  }

  /** Gives the rows so far, and starts again. */
  take(): Rows {
    this.starts.push(this.size);
    const bytes = Buffer.from(this.bytes.subarray(0, this.size));
    const rows = new Rows(bytes, this.width, new Int32Array(this.starts), new Float64Array(this.lines), this.file);
    [this.size, this.starts, this.lines] = [0, [], []];
    return rows;
  }

  private beginCell(room: number): void {
    this.starts.push(this.size);
    if (this.size + room < this.bytes.length) return;
    const larger = Buffer.allocUnsafe(2 * (this.size + room + 1));
    this.bytes.copy(larger, 0, 0, this.size);
    this.bytes = larger;
  }
}
