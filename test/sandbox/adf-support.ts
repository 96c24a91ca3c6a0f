import { afterAll, beforeAll } from "vitest";
import { sdkClient } from "../../sandbox/adf/client.js";
import type { FactoryOptions } from "../../sandbox/adf/factory.js";
import { type AdfStandIn, startAdf } from "../../sandbox/adf/server.js";
import { DAY, HOUR } from "../../src/model/clock.js";

export const START = "2024-06-05T00:00:00Z";
export const T0 = Date.parse(START);

/** One server for the file. Each call of the result sets the clock back to `T0` and makes a new factory. */
export function sharedAdf() {
  let now = T0;
  let adf: AdfStandIn;
  beforeAll(async () => {
    adf = await startAdf({ clock: { now: () => now } });
  });
  afterAll(() => adf.close());

  return (options: FactoryOptions = {}) => {
    now = T0;
    const factory = adf.addFactory(options);
    const sdk = sdkClient(factory.config);
    const at = [factory.config.resourceGroup, factory.config.name] as const;
    const range = (since = 100 * DAY) => ({
      lastUpdatedAfter: new Date(now - since),
      lastUpdatedBefore: new Date(now),
    });
    const pass = (duration = HOUR) => {
      now += duration;
    };
    return {
      factory,
      sdk,
      at,
      range,
      pass,
      get: (runId) => sdk.pipelineRuns.get(...at, runId),
      runs: async (since?) => (await sdk.pipelineRuns.queryByFactory(...at, range(since))).value,
      triggerRuns: async (since?) => (await sdk.triggerRuns.queryByFactory(...at, range(since))).value,
      activities: async (runId) => (await sdk.activityRuns.queryByPipelineRun(...at, runId, range())).value,
      /** Starts a run through the SDK and lets an hour pass. */
      async run(pipeline, runOptions?) {
        const { runId } = await sdk.pipelines.createRun(...at, pipeline, runOptions);
        pass();
        return runId;
      },
    };
  };
}

export function failing(...names: string[]) {
  return ({ activity }) => (names.includes(activity) ? { error: "Deadlock." } : undefined);
}

export function recoveryOf(referencePipelineRunId: string) {
  return { referencePipelineRunId, isRecovery: true, startFromFailure: true };
}
