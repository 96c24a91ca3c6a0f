import { readFile, stat } from "node:fs/promises";
import Papa from "papaparse";
import type { Instant } from "../model/clock.js";
import { groupBy } from "../model/group-by.js";
import { fail, problemOf } from "../model/problem.js";
import { fold } from "../model/words.js";
import { parseInstant } from "../windows/dates.js";

export interface PastCount {
  readonly start: Instant;
  readonly count: number;
  readonly row: number;
}

const COLUMNS = ["series", "windowstart", "count"];
const SEPARATORS = [",", ";", "\t", "|"];
const ROWS_ABOVE_HEADER = 50;
const MAX_MEGABYTES = 100;
const SHOWN_LENGTH = 60;

/** Reads a CSV of `series,window_start,count` into each series' counts, oldest first. */
export async function readCountHistory(file: string, timezone: string): Promise<Map<string, PastCount[]>> {
  const text = (await readText(file)).replace(/\r\n?/g, "\n");
  const { delimiter, headerRow, places, width } = findHeader(text) ?? fail("replay-no-header", { file });
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const misquoted = new Set(errors.map(({ row = 0 }) => row + 1));
  const instants = new Map<string, Instant>();
  const history = new Map<string, PastCount[]>();
  for (const [index, fields] of data.entries()) {
    const row = index + 1;
    if (row <= headerRow || fields.every(isBlank)) continue;
    const [series, written, amount] = places.map((place) => fields[place]?.trim());
    if (
      !series ||
      written === undefined ||
      amount === undefined ||
      misquoted.has(row) ||
      !fields.slice(width).every(isBlank)
    ) {
      fail("replay-bad-row", { file, row });
    }
    const start = instants.get(written) ?? startOf(written, timezone, file, row);
    instants.set(written, start);
    const count =
      countIn(amount, delimiter) ?? fail("replay-bad-count", { file, row, text: amount.slice(0, SHOWN_LENGTH) });
    const counts = history.get(series) ?? [];
    history.set(series, counts);
    counts.push({ start, count, row });
  }
  if (history.size === 0) fail("replay-no-rows", { file });
  return new Map(withSpellingsJoined(history).map(([series, counts]) => [series, inOrder(counts, file)]));
}

/** `US` and `us` are one series, under its commonest spelling, unless both have a count for the same window. */
function withSpellingsJoined(history: Map<string, PastCount[]>): [string, PastCount[]][] {
  const groups = groupBy(history, ([series]) => fold(series).replace(/\.$/, ""));
  return [...groups.values()].flatMap((spellings): [string, PastCount[]][] => {
    const starts = spellings.flatMap(([, counts]) => [...new Set(counts.map(({ start }) => start))]);
    if (new Set(starts).size < starts.length) return spellings;
    const [name] = spellings.reduce((most, each) => (each[1].length > most[1].length ? each : most));
    return [[name, spellings.flatMap(([, counts]) => counts)]];
  });
}

async function readText(file: string): Promise<string> {
  const unreadable = (error: NodeJS.ErrnoException): never =>
    fail("replay-unreadable", { file, detail: error.message.replace(/^\w+: |, \w+( '.*')?$/g, "") });
  const { size } = await stat(file).catch(unreadable);
  if (size > MAX_MEGABYTES * 1e6) fail("replay-too-large", { file, megabytes: MAX_MEGABYTES });
  const bytes = await readFile(file).catch(unreadable);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return fail("replay-not-utf8", { file });
  }
}

function isBlank(field: string): boolean {
  return field.trim() === "";
}

/** The separator is whichever one makes a header of one of the first rows. */
function findHeader(
  text: string,
): { delimiter: string; headerRow: number; places: number[]; width: number } | undefined {
  for (const delimiter of SEPARATORS) {
    const { data } = Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: ROWS_ABOVE_HEADER });
    for (const [index, fields] of data.entries()) {
      const names = fields.map((name) => fold(name).replace(/[\s_-]/g, ""));
      if (!COLUMNS.every((column) => names.filter((name) => name === column).length === 1)) continue;
      return {
        delimiter,
        headerRow: index + 1,
        places: COLUMNS.map((column) => names.indexOf(column)),
        width: names.length,
      };
    }
  }
  return undefined;
}

function startOf(written: string, timezone: string, file: string, row: number): Instant {
  try {
    return parseInstant(written, timezone);
  } catch (error) {
    const ambiguous = problemOf(error).code === "date-ambiguous";
    return fail("replay-bad-date", { file, row, text: written.slice(0, SHOWN_LENGTH), ambiguous });
  }
}

/** `1040`, `1,040`, `1 040`, `1040.0` or `1.04E+03`. A dot groups thousands only in files separated by semicolons. */
function countIn(written: string, delimiter: string): number | undefined {
  const whole = written.normalize("NFKC").replace(/[.,]00?$/, "");
  const grouped = delimiter === ";" ? /^[1-9]\d{0,2}([., '’]\d{3})+$/ : /^[1-9]\d{0,2}([, '’]\d{3})+$/;
  const plain = grouped.test(whole) ? whole.replace(/\D/g, "") : whole;
  return /^\d+((\.\d+)?e\+?\d+)?$/i.test(plain) && Number.isSafeInteger(Number(plain)) ? Number(plain) : undefined;
}

function inOrder(counts: PastCount[], file: string): PastCount[] {
  return counts
    .sort((a, b) => a.start - b.start)
    .filter(({ start, count, row }, index) => {
      const before = counts[index - 1];
      if (before?.start !== start) return true;
      return before.count === count ? false : fail("replay-repeated-window", { file, row, firstRow: before.row });
    });
}
