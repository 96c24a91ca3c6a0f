import type { Pipeline } from "../../config/config.js";
import type { UnfinishedRun } from "../../ledger/external-runs.js";
import { MINUTE } from "../../model/clock.js";
import { type Problem, problem, problemOf } from "../../model/problem.js";
import type { Parameters, WindowRecord } from "../../model/records.js";
import { redact } from "../../model/redact.js";
import type { StepResult } from "../../model/result.js";
import { runData } from "../data.js";
import { amend } from "../run-state.js";
import { pipelineNamed, type Scene, unfinishedRuns } from "./scene.js";

const AT_ONCE = 4;
const TIME_LIMIT = 10 * MINUTE;
const STEP = "count";
const LAST = 2 ** 31 - 1;

export interface CountRequest {
  readonly settings: Pipeline;
  readonly window: WindowRecord;
  readonly timezone: string;
  readonly runId: string;
  readonly parameters: Parameters;
}

/** Counts a window's rows by a query or in its output file. */
export type CountRows = (request: CountRequest, signal: AbortSignal) => Promise<StepResult>;

/** Takes the counts of runs that have succeeded, beside the polling. A window is done once it is counted. */
export class Counter {
  private readonly running = new Map<number, Promise<void>>();

  constructor(
    private readonly countRows: CountRows,
    private readonly stopping: AbortSignal,
  ) {}

  async start(scene: Scene, onDone: () => void): Promise<void> {
    for (const run of await unfinishedRuns(scene)) {
      if (!runData(run).counting || this.running.has(run.id) || this.running.size >= AT_ONCE) continue;
      const counting = this.count(scene, run)
        .catch((error) => scene.context.log.error({ error }, "a count could not be recorded"))
        .finally(() => {
          this.running.delete(run.id);
          onDone();
        });
      this.running.set(run.id, counting);
    }
  }

  get busy(): boolean {
    return this.running.size > 0;
  }

  async idle(): Promise<void> {
    await Promise.all(this.running.values());
  }

  private async count(scene: Scene, run: UnfinishedRun): Promise<void> {
    const { config, ledger, clock } = scene.context;
    const window = await ledger.windows.get(run.windowId);
    const settings = config.settingsOf(run.pipeline, scene.key);
    const timezone = pipelineNamed(scene, run.pipeline)?.schedule?.timezone ?? config.timezone;
    const startedAt = clock.now();
    const limit = AbortSignal.timeout(TIME_LIMIT);
    const unknown = (cause: Problem): StepResult => ({
      rows: null,
      counts: null,
      warnings: [redact(cause, config.secrets)],
    });
    const runId = run.externalId as string;
    const { parameters = {} } = scene.seen.get(runId)?.run ?? (await scene.api.pipelineRun(runId)) ?? {};
    const result = await this.countRows(
      { settings, window, timezone, runId, parameters },
      AbortSignal.any([this.stopping, limit]),
    ).catch((error) => unknown(limit.aborted ? problem("adf-count-failed", { detail: "timeout" }) : problemOf(error)));
    if (this.stopping.aborted) return;
    await scene.record(async (moment) => {
      await moment.store.steps.save({
        ...{ windowId: window.id, runId: run.id, pipeline: window.pipeline, address: window.address, name: STEP },
        ...{ position: LAST, role: "count", state: "succeeded", attempts: 1 },
        ...{ result, startedAt, endedAt: moment.now, engineData: { key: STEP } },
      });
      await amend(moment, run, { state: "ended" }, { counting: false });
    });
  }
}
