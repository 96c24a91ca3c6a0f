import { needsRepair, type Status } from "../src/model/status.js";
import { type Gap, gapsAmong } from "../src/model/views/gap.js";
import type { PipelineStatus } from "../src/model/views/status.js";
import type { Line, Part } from "./doc.js";
import { actions, commandButton, note, spanOf, typed } from "./format.js";
import { number } from "./text/numbers.js";
import type { Voice } from "./voice.js";

const MAX_COMMANDS = 3;

function repairOf({ name, takesWindow }: PipelineStatus, { status, windows }: Omit<Gap, "count">): string[] {
  if (status === "missing") return takesWindow ? ["backfill", name, spanOf(windows)] : ["run", name];
  // Over a range, --all would also repeat the good windows in between.
  return status === "unknown" ? ["rerun", name, spanOf(windows.slice(-1)), "--all"] : ["rerun", name, spanOf(windows)];
}

export function gapLines(pipeline: PipelineStatus, named: boolean, voice: Voice): Line[] {
  return pipeline.gaps.map((gap) => [
    ...(named ? [{ bold: pipeline.name }, ": "] : []),
    `${number(gap.count)} ${voice.text.common.status[gap.status]} · `,
    typed(repairOf(pipeline, gap), voice),
  ]);
}

/** One command for each pipeline that has windows in such a status. `withGaps`: also those that no alert names. */
function commandsFor(pipelines: readonly PipelineStatus[], status: Status, withGaps: boolean): string[][] {
  return pipelines.flatMap((pipeline) => {
    const windows = [...gapsAmong(pipeline.troubled), ...(withGaps ? pipeline.gaps : [])]
      .filter((gap) => (status === "failed" ? needsRepair(gap.status) : gap.status === status))
      .flatMap((gap) => gap.windows)
      .sort((a, b) => a.address - b.address);
    return windows.length > 0 ? [repairOf(pipeline, { status, windows })] : [];
  });
}

/** A button where one command repairs all of a kind, and the commands for open trouble. A gap's is in its own line. */
export function repairs(pipelines: readonly PipelineStatus[], voice: Voice): Part[] {
  const { window, status } = voice.text;
  const alerted = commandsFor(pipelines, "failed", false);
  const rerun = alerted.length > 1 ? [["rerun"]] : alerted;
  const [failed, missing] = [commandsFor(pipelines, "failed", true), commandsFor(pipelines, "missing", true)];
  const offers = [
    { label: window.rerunFailed, words: failed.length === 1 ? failed[0] : rerun[0] },
    {
      label: missing[0]?.[0] === "run" ? window.runIt : status.backfillMissing,
      words: missing.length === 1 && missing[0],
    },
  ].flatMap(({ label, words }) => (words ? [{ label, words }] : []));
  const commands = [...rerun, ...commandsFor(pipelines, "missing", false).slice(0, MAX_COMMANDS)];
  return [
    ...actions(
      offers.map(({ label, words }, index) => commandButton(label, { words }, index === 0 ? "primary" : undefined)),
    ),
    ...note(...commands.map((words) => typed(words, voice))),
  ];
}
