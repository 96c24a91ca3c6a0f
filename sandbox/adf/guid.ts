import { randomUUID } from "node:crypto";

/** Copied into one piece: as it comes, a UUID is a tree of fragments ten times the size, and history holds millions. */
export function guid(): string {
  return Buffer.from(randomUUID()).toString();
}
