import type { Status } from "../src/model/status.js";
import type { PipelineStatus } from "../src/model/views/status.js";
import type { WindowSummary } from "../src/model/views/window.js";
import type { Voice } from "./voice.js";

type Cell = Status | "flagged";
type Gridded = Pick<PipelineStatus, "windows" | "troubled">;

const SQUARES: Readonly<Record<Cell, string>> = {
  succeeded: "🟩",
  flagged: "🟨",
  failed: "🟥",
  running: "🟦",
  waiting: "🟪",
  cancelled: "🟧",
  missing: "⬜",
  superseded: "🟫",
  unknown: "⬛",
};

function cellOf({ id, status }: WindowSummary, { troubled }: Gridded): Cell {
  return status === "succeeded" && troubled.some((window) => window.id === id) ? "flagged" : status;
}

/** One square for each window. */
export function squares(windows: readonly WindowSummary[], pipeline: Gridded): string {
  return windows.map((window) => SQUARES[cellOf(window, pipeline)]).join("");
}

/** Only the squares that are in use. */
export function legend(pipelines: readonly Gridded[], { text }: Voice): string {
  const used = new Set(pipelines.flatMap((pipeline) => pipeline.windows.map((window) => cellOf(window, pipeline))));
  const named = (cell: Cell): string => (cell === "flagged" ? text.status.flagged : text.common.status[cell]);
  return (Object.keys(SQUARES) as Cell[])
    .flatMap((cell) => (used.has(cell) ? [`${SQUARES[cell]} ${named(cell)}`] : []))
    .join("  ");
}
