import { AdfEngine } from "../adf/engine.js";
import type { CountRequest } from "../adf/watch/counter.js";
import type { Connection } from "../config/schema/connections.js";
import { entraCredential } from "../connectors/azure-credential.js";
import { evaluateParts } from "../expressions/evaluate.js";
import { evaluatePath } from "../expressions/path.js";
import { runScope } from "../expressions/scope.js";
import type { Context } from "../ledger/context.js";
import { toIso } from "../model/clock.js";
import type { CountJob } from "../native/worker/count-window.js";
import { WorkerPool } from "../native/worker/pool.js";

function countJob(
  { config, clock }: Context,
  { settings, window, timezone, runId, parameters }: CountRequest,
): CountJob {
  const {
    connection: name = "",
    query,
    path = "",
    by = "",
    format,
    header,
    delimiter,
    encoding,
  } = settings.count ?? {};
  const connection = config.connections.get(name) as Connection;
  const run = { pipeline: settings.name, runId, window, timezone, parameters };
  const scope = runScope({ ...run, ingestedAt: window.end, now: clock.now() });
  if (query === undefined)
    return { file: { connection, path: evaluatePath(path, scope), format, header, delimiter, encoding }, by };
  const bounds = { windowStart: toIso(window.start), windowEnd: toIso(window.end) };
  return { connection, query: evaluateParts(query, scope), bounds };
}

/** The engine, given what it may not import: Entra ID, and workers to count in. */
export function adfEngine(context: Context): AdfEngine {
  const pool = new WorkerPool();
  return new AdfEngine(context, {
    credentialFor: entraCredential,
    async countRows(request, signal) {
      const job = countJob(context, request);
      const { rows, counts } = await pool.use((worker) => worker.call("countWindow", job, { signal }));
      return { rows, counts, cumulative: request.settings.count?.cumulative };
    },
    stop: () => pool.stop(),
  });
}
