import type { IncomingMessage } from "node:http";
import { json } from "node:stream/consumers";
import { serveOnLoopback } from "./serve-on-loopback.js";

const TOKEN = "dapi-stand-in";
const MAX_IDEMPOTENCY_TOKEN_LENGTH = 64;

interface RunOrder {
  readonly job_id: number;
  readonly idempotency_token?: string;
  readonly job_parameters?: Readonly<Record<string, string>>;
}

export interface JobRun extends RunOrder {
  /** The run's `result_state`. It goes on running while this is undefined. */
  result: string | undefined;
  polls: number;
}

export interface Databricks {
  readonly url: string;
  readonly token: string;
  readonly runs: JobRun[];
  /** How new runs end. */
  result: string | undefined;
  /** So many of the next `run-now` calls start their run and then lose their answer. */
  answersToDrop: number;
  stop(): Promise<void>;
}

type Answer = readonly [status: number, body: object] | undefined;

const refusal = (status: number, code: string, message: string): Answer => [status, { error_code: code, message }];

const noSuchJob = (job: number): Answer => refusal(400, "INVALID_PARAMETER_VALUE", `Job ${job} does not exist.`);

/** The calls of the Jobs API that read and start a job, and follow and cancel its run. A run is pending when first asked about. */
export async function startDatabricks(jobs: readonly number[]): Promise<Databricks> {
  function runNow(order: RunOrder): Answer {
    const { job_id: job, idempotency_token: token } = order;
    if (!jobs.includes(job)) return noSuchJob(job);
    if ((token?.length ?? 0) > MAX_IDEMPOTENCY_TOKEN_LENGTH)
      return refusal(400, "INVALID_PARAMETER_VALUE", "The token is too long.");
    const known = workspace.runs.findIndex((run) => token !== undefined && run.idempotency_token === token) + 1;
    const id = known || workspace.runs.push({ ...order, result: workspace.result, polls: 0 });
    if (workspace.answersToDrop === 0) return [200, { run_id: id }];
    workspace.answersToDrop--;
    return undefined;
  }

  function describe(id: number): Answer {
    const run = workspace.runs[id - 1];
    if (!run) return refusal(400, "INVALID_PARAMETER_VALUE", `Run ${id} does not exist.`);
    const unfinished = run.polls++ === 0 ? "PENDING" : run.result === undefined && "RUNNING";
    const state = unfinished
      ? { life_cycle_state: unfinished, state_message: "" }
      : {
          life_cycle_state: "TERMINATED",
          result_state: run.result,
          state_message: run.result === "SUCCESS" ? "" : "Task failed.",
        };
    return [200, { run_id: id, state, run_page_url: `${workspace.url}/jobs/${run.job_id}/runs/${id}` }];
  }

  async function answer(request: IncomingMessage): Promise<Answer> {
    const { pathname, searchParams } = new URL(request.url ?? "", workspace.url);
    if (request.headers.authorization !== `Bearer ${TOKEN}`)
      return refusal(403, "PERMISSION_DENIED", "Invalid access token.");
    if (request.method === "POST" && pathname === "/api/2.2/jobs/run-now")
      return runNow((await json(request)) as RunOrder);
    if (request.method === "POST" && pathname === "/api/2.2/jobs/runs/cancel") {
      const run = workspace.runs[((await json(request)) as { run_id: number }).run_id - 1];
      if (run) run.result ??= "CANCELED";
      return [200, {}];
    }
    if (pathname === "/api/2.2/jobs/runs/get") return describe(Number(searchParams.get("run_id")));
    if (pathname === "/api/2.2/jobs/list") return [200, { jobs: jobs.map((job_id) => ({ job_id })) }];
    const job = Number(searchParams.get("job_id"));
    if (pathname === "/api/2.2/jobs/get") return jobs.includes(job) ? [200, { job_id: job }] : noSuchJob(job);
    return refusal(404, "ENDPOINT_NOT_FOUND", "No such API.");
  }

  const { origin, stop } = await serveOnLoopback(async (request, response) => {
    const [status, body] = (await answer(request)) ?? [];
    if (status === undefined) response.destroy();
    else response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
  });
  const workspace: Databricks = { url: origin, token: TOKEN, runs: [], result: "SUCCESS", answersToDrop: 0, stop };
  return workspace;
}
