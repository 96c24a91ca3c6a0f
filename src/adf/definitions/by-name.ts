/** Keyed in lower case, since Data Factory ignores letter case in names. */
export function byName<Item extends { readonly name: string }>(items: readonly Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.name.toLowerCase(), item]));
}
