import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { seededRandom } from "../../sandbox/documents.js";

export const ORDER_COLUMNS =
  "id bigint, country text, customer text, amount numeric(12,2), placed_at timestamp, note text";

const COUNTRIES = ["JP", "JP", "JP", "US", "US", "DE", "GB", "IN", "BR", "NA"];
const NOTES = [
  "",
  "",
  "gift",
  "leave at the door",
  '"call first, then knock"',
  "置き配でお願いします",
  '"the ""blue"" one"',
];
const CHUNK_ROWS = 10_000;

/** About 70 bytes a row, with quotes, NULLs and text that is not ASCII. */
export async function writeOrders(path: string, count: number): Promise<void> {
  const random = seededRandom(count);
  const pick = (choices: readonly string[]): string => choices[Math.floor(random() * choices.length)] as string;
  function* chunks(): Generator<string> {
    yield "id,country,customer,amount,placed_at,note\n";
    for (let first = 0; first < count; first += CHUNK_ROWS) {
      let text = "";
      for (let id = first; id < Math.min(first + CHUNK_ROWS, count); id++) {
        const placedAt = new Date(Date.UTC(2024, 0, 1) + random() * 3e10).toISOString().slice(0, 19).replace("T", " ");
        text += `${id},${pick(COUNTRIES)},customer-${Math.floor(random() * 1e6)},${(random() * 1000).toFixed(2)},${placedAt},${pick(NOTES)}\n`;
      }
      yield text;
    }
  }
  await pipeline(chunks(), createWriteStream(path));
}
