/** Documents are dealt to this many slots in turn, and a partition owns a run of slots. */
const SLOTS = 240;

export interface Range {
  readonly id: string;
  readonly from: number;
  readonly to: number;
  readonly parents: readonly string[];
}

export function evenRanges(count: number): Range[] {
  const edge = (index: number): number => Math.round((index * SLOTS) / count);
  return Array.from({ length: count }, (_, index) => ({
    id: String(index),
    from: edge(index),
    to: edge(index + 1),
    parents: [],
  }));
}

export function split(ranges: readonly Range[], id: string): Range[] {
  const next = Math.max(...ranges.map((range) => Number(range.id))) + 1;
  return ranges.flatMap((range) => {
    if (range.id !== id) return [range];
    const middle = Math.floor((range.from + range.to) / 2);
    const parents = [...range.parents, id];
    return [
      { id: String(next), from: range.from, to: middle, parents },
      { id: String(next + 1), from: middle, to: range.to, parents },
    ];
  });
}

export function holds({ from, to }: Range, position: number): boolean {
  // A stride with no factor in common with SLOTS spreads even a handful of documents.
  const slot = (position * 97) % SLOTS;
  return slot >= from && slot < to;
}

/** As the service lists it. */
export function describeRange({ id, from, to, parents }: Range): object {
  const key = (slot: number): string => (slot === SLOTS ? "FF" : slot.toString(16).toUpperCase().padStart(2, "0"));
  return { id, minInclusive: from === 0 ? "" : key(from), maxExclusive: key(to), parents, status: "online" };
}
