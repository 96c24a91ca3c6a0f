import type { Column, StepResult } from "../model/result.js";

export interface SchemaChange {
  readonly added: readonly Column[];
  readonly removed: readonly Column[];
  readonly retyped: readonly { readonly name: string; readonly from: string; readonly to: string }[];
}

type Observed = Pick<StepResult, "rows" | "columns">;

/** The columns to compare the next window with. A window without rows says nothing about them. */
export function knownColumns(before: readonly Column[] | undefined, result: Observed): readonly Column[] | undefined {
  return result.rows === 0 || !result.columns?.length ? before : result.columns;
}

/** The order of columns and the letter case of types do not count. */
export function schemaChange(before: readonly Column[] | undefined, result: Observed): SchemaChange | undefined {
  const after = knownColumns(before, result);
  if (!before?.length || !after) return undefined;
  const types = new Map(before.map(({ name, type }) => [name, type]));
  const names = new Set(after.map(({ name }) => name));
  const added = after.filter(({ name }) => !types.has(name));
  const removed = before.filter(({ name }) => !names.has(name));
  const retyped = after
    .map(({ name, type }) => ({ name, from: types.get(name) ?? type, to: type }))
    .filter(({ from, to }) => from.toLowerCase() !== to.toLowerCase());
  return added.length + removed.length + retyped.length > 0 ? { added, removed, retyped } : undefined;
}
