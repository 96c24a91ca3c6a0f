import { DAY } from "../src/model/clock.js";

/** Rough shares of a shop's customers. */
const COUNTRIES = Object.entries({ JP: 40, US: 24, GB: 10, DE: 8, FR: 6, BR: 5, IN: 4, AU: 3 }).flatMap(
  ([country, share]) => Array<string>(share).fill(country),
);
const WORDS =
  "amber bay cedar delta east fern grove harbor iris juniper kite lake maple north oak pine quartz river stone tide upper vale willow yard 東京 大阪 münchen são".split(
    " ",
  );
const PLANS = ["free", "free", "free", "plus", "plus", "team"];

/** The same numbers in [0, 1) for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export interface DocumentSettings {
  /** When the first may have been updated. */
  readonly start: number;
  /** How long the updates are spread over. One day unless given. */
  readonly length?: number;
  /** How many in all, or how many of each country. */
  readonly count: number | Readonly<Record<string, number>>;
  readonly seed?: number;
}

/** Made-up user documents of about 650 bytes, in order of `updateDateTime`, with Cosmos DB's system fields. */
export function* userDocuments({ start, length = DAY, count, seed = 1 }: DocumentSettings): Generator<object> {
  const random = seededRandom(seed + Math.floor(start / 1000));
  const below = (limit: number): number => Math.floor(random() * limit);
  const pick = (from: readonly string[]): string => from[below(from.length)] as string;
  const hex = (digits: number): string => (16 ** digits + below(16 ** digits)).toString(16).slice(1);
  const words = (many: number): string[] => Array.from({ length: many }, () => pick(WORDS));
  const countries =
    typeof count === "number"
      ? undefined
      : Object.entries(count).flatMap(([name, rows]) => Array<string>(rows).fill(name));
  const total = countries?.length ?? (count as number);
  for (let index = 0; index < total; index++) {
    const updated = start + Math.floor(((index + random()) * length) / total);
    const rid = `q0pXAKb3${Buffer.from(String(index).padStart(9, "0")).toString("base64")}`;
    yield {
      id: `${hex(8)}-${hex(4)}-${hex(4)}-${hex(4)}-${hex(12)}`,
      country: countries?.[index] ?? pick(COUNTRIES),
      handle: `${pick(WORDS)}_${below(100_000)}`,
      email: `user${below(1e7)}@example.com`,
      plan: pick(PLANS),
      verified: random() < 0.8,
      points: below(50_000),
      balance: below(1e6) / 100,
      address: { city: pick(WORDS), street: `${below(900)} ${words(2).join(" ")}`, postalCode: String(below(1e7)) },
      tags: words(below(5)),
      bio: words(10 + below(10)).join(" "),
      createDateTime: new Date(updated - below(900 * DAY)).toISOString(),
      updateDateTime: new Date(updated).toISOString(),
      _rid: rid,
      _self: `dbs/q0pXAA==/colls/q0pXAKb3/docs/${rid}/`,
      _etag: `"${hex(8)}-0000-2300-0000-${hex(8)}0000"`,
      _attachments: "attachments/",
      _ts: Math.floor(updated / 1000),
    };
  }
}
