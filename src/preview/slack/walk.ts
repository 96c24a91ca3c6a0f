export type Fields = Readonly<Record<string, unknown>>;

export interface Located {
  readonly node: Fields;
  /** A JSON pointer, as in Slack's own error messages. */
  readonly path: string;
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Every object in a payload, parents first, in reading order. */
export function* walk(value: unknown, path = ""): Generator<Located> {
  if (typeof value !== "object" || value === null) return;
  if (isFields(value)) yield { node: value, path };
  for (const [key, child] of Object.entries(value)) yield* walk(child, `${path}/${key}`);
}

export function nodesOf(value: unknown): Fields[] {
  return Array.from(walk(value), ({ node }) => node);
}
