import type { Path } from "../mistake.js";

/** Visits every value inside `value`, parents first. Return false to stay out of one. */
export function walk(value: unknown, path: Path, visit: (value: unknown, path: Path) => boolean): void {
  if (!visit(value, path) || typeof value !== "object" || value === null) return;
  for (const [key, child] of Object.entries(value)) walk(child, [...path, key], visit);
}
