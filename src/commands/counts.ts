import { presentCounts } from "../../blocks/counts.js";
import { fail } from "../model/problem.js";
import { describeCounts } from "../views/counts.js";
import { recentWindows } from "../views/select-windows.js";
import type { Query } from "./command.js";
import { readTarget, requireWindows } from "./target.js";

const RECENT_WINDOWS = 14;

export const counts: Query = {
  name: "counts",
  usage: "<pipeline> [range]",
  async show(args, turn) {
    const { pipeline = fail("usage-wrong", { usage: args.usage }), when } = await readTarget(args, turn);
    const windows = when
      ? await requireWindows(turn, pipeline, when)
      : await recentWindows(turn, pipeline, RECENT_WINDOWS);
    return { doc: presentCounts(await describeCounts(turn, pipeline.name, windows), turn.voice), windows };
  },
};
