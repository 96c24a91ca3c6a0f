import { Fragment, type ReactNode } from "react";

/** Draws a list whose items have no identity but their place, as is so throughout Block Kit. */
export function each<Item>(items: readonly Item[], draw: (item: Item, index: number) => ReactNode): ReactNode {
  // biome-ignore lint/suspicious/noArrayIndexKey: the place is the identity
  return items.map((item, index) => <Fragment key={index}>{draw(item, index)}</Fragment>);
}
