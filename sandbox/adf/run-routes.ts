import type { RunFilter } from "./queries.js";
import type { Call, Route } from "./route.js";
import type { Values } from "./script.js";

export const RUN_ROUTES: readonly Route[] = [
  {
    operation: "pipelineRuns.queryByFactory",
    request: "POST /queryPipelineRuns",
    action: "querypipelineruns/action",
    monitoring: true,
    answer: ({ factory, body }) => factory.queries.pipelineRuns(body as RunFilter),
  },
  {
    operation: "pipelineRuns.get",
    request: "GET /pipelineruns/*",
    action: "pipelineruns/read",
    monitoring: true,
    answer: ({ factory, names: [runId = ""] }) => factory.queries.pipelineRun(runId),
  },
  {
    operation: "activityRuns.queryByPipelineRun",
    request: "POST /pipelineruns/*/queryActivityruns",
    action: "pipelineruns/queryactivityruns/action",
    monitoring: true,
    answer: ({ factory, names: [runId = ""], body }) => factory.queries.activityRuns(runId, body as RunFilter),
  },
  {
    operation: "triggerRuns.queryByFactory",
    request: "POST /queryTriggerRuns",
    action: "querytriggerruns/action",
    monitoring: true,
    answer: ({ factory, body }) => factory.queries.triggerRuns(body as RunFilter),
  },
  {
    operation: "pipelines.createRun",
    request: "POST /pipelines/*/createRun",
    action: "pipelines/createrun/action",
    answer: ({ factory, names: [pipeline = ""], url: { searchParams }, headers, body }) => ({
      runId: factory.run(pipeline, {
        parameters: body as Values,
        referencePipelineRunId: searchParams.get("referencePipelineRunId") ?? undefined,
        isRecovery: searchParams.get("isRecovery") === "true",
        startFromFailure: searchParams.get("startFromFailure") === "true",
        startActivityName: searchParams.get("startActivityName") ?? undefined,
        requestId: headers["x-ms-client-request-id"]?.toString(),
      }),
    }),
  },
  action("pipelineRuns.cancel", "/pipelineruns/*/cancel", "", ({ factory, names: [runId = ""], url }) =>
    factory.cancel(runId, url.searchParams.get("isRecursive") === "true"),
  ),
  action("triggerRuns.rerun", "/triggers/*/triggerRuns/*/rerun", "", ({ factory, names: [trigger = "", id = ""] }) =>
    factory.triggers.rerun(trigger, id),
  ),
  action("triggerRuns.cancel", "/triggers/*/triggerRuns/*/cancel", "", ({ factory, names: [trigger = "", id = ""] }) =>
    factory.triggers.cancel(trigger, id),
  ),
  action("triggers.start", "/triggers/*/start", {}, ({ factory, names: [name = ""] }) => factory.startTrigger(name)),
  action("triggers.stop", "/triggers/*/stop", {}, ({ factory, names: [name = ""] }) => factory.stopTrigger(name)),
];

function action(operation: string, path: string, bodyIn2024: unknown, act: (call: Call) => void): Route {
  return {
    operation,
    request: `POST ${path}`,
    action: `${path.replaceAll("/*", "").slice(1).toLowerCase()}/action`,
    answer: (call) => {
      act(call);
      return call.factory.behaviour.era === 2024 ? bodyIn2024 : undefined;
    },
  };
}
