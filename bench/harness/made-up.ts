import { seededRandom } from "../../sandbox/documents.js";

export interface MadeUp {
  below(limit: number): number;
  country(): string;
  /** Words of kana and kanji, some much more common than others. */
  japanese(words: number): string;
}

export function madeUp(): MadeUp {
  const random = seededRandom(7);
  const below = (limit: number): number => Math.floor(random() * limit);
  const letter = (): number => (below(3) > 0 ? 0x3042 + below(80) : 0x4e00 + below(2000));
  const word = (): string => String.fromCharCode(...Array.from({ length: 2 + below(3) }, letter));
  const vocabulary = Array.from({ length: 5000 }, word);
  return {
    below,
    country: () => String(["JP", "US", "DE", "BR"][below(4)]),
    japanese: (words) => Array.from({ length: words }, () => vocabulary[Math.floor(5000 ** random())]).join(""),
  };
}
