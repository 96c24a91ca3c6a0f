import { distance } from "fastest-levenshtein";

const fold = (word: string): string => word.toLowerCase().replace(/[-_\s]/g, "");

/** The candidate that `word` is most likely a misspelling of, if any is close. */
export function nearest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = fold(word);
  // Two swapped letters cost two edits.
  let bound = typed.length < 4 ? 2 : Math.max(3, Math.floor(typed.length / 3) + 1);
  let best: string | undefined;
  for (const candidate of candidates) {
    const known = fold(candidate);
    if (Math.abs(known.length - typed.length) >= bound) continue;
    const edits = distance(typed, known);
    if (edits < bound) [best, bound] = [candidate, edits];
  }
  return best;
}
