import { type Node, pathOf, type QuerySpec, valueAt } from "./engine.js";

export interface Stored {
  /** Order of arrival, which continuation tokens count in. */
  readonly position: number;
  readonly text: string;
  readonly value: object;
}

type Extent = { min: string | number; max: string | number };

/** A run of documents with the least and greatest value of each property asked about: a coarse index. */
export class Block {
  readonly documents: Stored[] = [];
  private readonly extents = new Map<string, Extent | undefined>();

  add(document: Stored): void {
    this.documents.push(document);
    this.extents.clear();
  }

  extent(key: string, path: readonly string[], type: string): Extent | undefined {
    if (!this.extents.has(key)) {
      const values = this.documents
        .map(({ value }) => valueAt(value, path))
        .filter((value): value is string | number => typeof value === type)
        .sort((a, b) => (a < b ? -1 : 1));
      this.extents.set(key, values[0] === undefined ? undefined : { min: values[0], max: values.at(-1) ?? values[0] });
    }
    return this.extents.get(key);
  }
}

/** A test that is false only for blocks in which no document can meet the condition. */
export function mayMatch(node: Node | undefined, spec: QuerySpec): (block: Block) => boolean {
  if (node?.operator === "AND" || node?.operator === "OR") {
    const [left, right] = [mayMatch(node.left, spec), mayMatch(node.right, spec)];
    return node.operator === "AND" ? (block) => left(block) && right(block) : (block) => left(block) || right(block);
  }
  const path = pathOf(node?.left);
  const limit = node?.right?.value ?? spec.parameters?.find(({ name }) => name === node?.right?.name)?.value;
  const operator = node?.operator;
  if (!path || (operator !== ">=" && operator !== "<") || (typeof limit !== "string" && typeof limit !== "number")) {
    return () => true;
  }
  const key = JSON.stringify([path, typeof limit]);
  return (block) => {
    const extent = block.extent(key, path, typeof limit);
    return extent !== undefined && (operator === "<" ? extent.min < limit : extent.max >= limit);
  };
}
