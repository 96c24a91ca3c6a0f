import { MAX_PAGE_BYTES, type Page, type Queryable } from "../../sandbox/cosmos/container.js";
import type { QuerySpec } from "../../sandbox/cosmos/engine.js";
import { evenRanges, type Range } from "../../sandbox/cosmos/ranges.js";

/** Documents as one run of bytes, each followed by a comma. */
export interface Recording {
  readonly bytes: Buffer;
  /** Where each begins, and where the last ends. */
  readonly offsets: readonly number[];
}

export function record(documents: Iterable<object>, indent?: number): Recording {
  // Only the part that is written takes memory.
  const bytes = Buffer.allocUnsafe(2 ** 31 - 1);
  const offsets = [0];
  let end = 0;
  for (const document of documents) {
    end += bytes.write(`${JSON.stringify(document, null, indent)},`, end);
    offsets.push(end);
  }
  return { bytes, offsets };
}

/** Serves slices of a recording whatever the filter, so that the server costs next to nothing. */
export class Replay implements Queryable {
  ranges: Range[];

  constructor(
    private readonly recording: Recording,
    partitions: number,
    private readonly count = recording.offsets.length - 1,
  ) {
    this.ranges = evenRanges(partitions);
  }

  page({ query }: QuerySpec, range: Range | undefined, from: number, limit: number): Page {
    // Every recorded document has a time, so the probe for those without finds none.
    if (!query.startsWith("SELECT *")) return { rows: "", count: 0, next: undefined };
    const edge = (index: number): number => Math.floor((index * this.count) / this.ranges.length);
    const offset = (index: number): number => this.recording.offsets[index] as number;
    const start = Math.max(from, range ? edge(Number(range.id)) : 0);
    const last = range ? edge(Number(range.id) + 1) : this.count;
    let end = start;
    while (end < last && end - start < limit && offset(end + 1) - offset(start) <= MAX_PAGE_BYTES) end++;
    const rows = this.recording.bytes.subarray(offset(start), Math.max(offset(start), offset(end) - 1));
    return { rows, count: end - start, next: end < last ? end : undefined };
  }
}
