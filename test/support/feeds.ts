import { ProblemError } from "../../src/model/problem.js";

export const MAY_30 = { start: Date.UTC(2020, 4, 30), end: Date.UTC(2020, 4, 31) };

export function testLoad(overrides = {}) {
  return {
    loadId: "load",
    attemptId: "attempt",
    window: MAY_30,
    timezone: "UTC",
    spool: "unused",
    signal: new AbortController().signal,
    progress() {},
    ...overrides,
  };
}

export async function* chunksOf(...chunks) {
  for (const chunk of chunks) yield Buffer.from(chunk);
}

export async function bytesOf(chunks) {
  const all = [];
  for await (const chunk of chunks) all.push(chunk);
  return Buffer.concat(all);
}

export async function drain(feed) {
  const text = (await bytesOf(feed.bytes)).toString();
  return { text, lines: text.split("\n").slice(0, -1), ...feed.result() };
}

/** The problem that the work fails with. Anything else is thrown on. */
export async function problemFrom(work) {
  try {
    await (typeof work === "function" ? work() : work);
  } catch (error) {
    if (error instanceof ProblemError) return error.problem;
    throw error;
  }
  throw new Error("Expected a problem, but the work succeeded");
}
