import { nearest } from "../model/nearest.js";
import { fail } from "../model/problem.js";
import type { WindowSummary } from "../model/views/window.js";
import { fold } from "../model/words.js";
import { type KnownPipeline, knownPipelines } from "../views/pipelines.js";
import { recentWindows, selectWindows } from "../views/select-windows.js";
import { parseWhen, type When } from "../windows/when.js";
import type { Arguments } from "./arguments.js";
import type { Turn } from "./command.js";

export const MAX_NAME_WORDS = 12;

export interface Target {
  /** The one that was named, or else all of them. */
  readonly pipelines: readonly KnownPipeline[];
  readonly pipeline?: KnownPipeline;
  readonly when?: When;
}

/** ADF names may hold spaces, so the name is the longest run of words, at either end, that is one. */
function takePipeline(
  words: readonly string[],
  pipelines: readonly KnownPipeline[],
): [KnownPipeline | undefined, readonly string[]] {
  const named = (part: readonly string[]): KnownPipeline | undefined => {
    const [text, folded] = [part.join(" "), fold(part.join(" "))];
    return pipelines.find(({ name }) => name === text) ?? pipelines.find(({ name }) => fold(name) === folded);
  };
  for (let length = Math.min(words.length, MAX_NAME_WORDS); length > 0; length--) {
    const [first, last] = [named(words.slice(0, length)), named(words.slice(-length))];
    if (first) return [first, words.slice(length)];
    if (last) return [last, words.slice(0, -length)];
  }
  return [undefined, words];
}

/** Reads a pipeline and a window, both optional, in either order. */
export async function readTarget({ positional }: Pick<Arguments, "positional">, turn: Turn): Promise<Target> {
  const all = await knownPipelines(turn);
  const [pipeline, rest] = takePipeline(positional, all);
  const pipelines = pipeline ? [pipeline] : all;
  if (rest.length === 0) return { pipelines, pipeline };
  const name = pipeline
    ? undefined
    : [rest[0], rest.at(-1)].find((word = "") => /^\p{L}/u.test(word) && !parseWhen(word));
  const when = name !== undefined && rest.length <= 2 ? undefined : parseWhen(rest.join(" "));
  if (when) return { pipelines, pipeline, when };
  if (name === undefined) fail("window-unreadable", { text: rest.join(" ") });
  const names = all.map((each) => each.name);
  return fail("pipeline-unknown", { name, nearest: nearest(name, names) ?? null, command: turn.voice.command });
}

/** For a command that takes a pipeline and nothing else. */
export async function readPipeline(args: Arguments, turn: Turn): Promise<KnownPipeline> {
  const { pipeline, when } = await readTarget(args, turn);
  return pipeline && !when ? pipeline : fail("usage-wrong", { usage: args.usage });
}

/** The windows that `when` names, of which there must be at least one. */
export async function requireWindows(turn: Turn, pipeline: KnownPipeline, when: When): Promise<WindowSummary[]> {
  const windows = await selectWindows(turn, pipeline, when);
  if (windows.length > 0) return windows;
  const [latest] = await recentWindows(turn, pipeline, 1);
  return fail("window-not-due", { pipeline: pipeline.name, when: when.text, latest: latest?.label ?? null });
}
