import type { Connection } from "../../config/schema/connections.js";
import type { SourceSpec } from "../../connectors/feed.js";
import { countsFrom } from "../../model/count-rows.js";
import { fail } from "../../model/problem.js";
import type { StepResult } from "../../model/result.js";
import type { TemplatePart } from "../../model/template.js";
import type { JobControl } from "./job.js";

export type CountJob =
  | { readonly file: SourceSpec; readonly by: string }
  | { readonly connection: Connection; readonly query: TemplatePart[]; readonly bounds: Record<string, string> };

/** Counts what another engine has copied. */
export async function countWindow(job: CountJob, { signal }: JobControl): Promise<StepResult> {
  if ("file" in job) return (await import("../conversion/count-file.js")).countFile(job.file, job.by, signal);
  const { withDatabase } = await import("../../connectors/sql/database.js");
  const { rows, columns } = await withDatabase(
    job.connection,
    (database) => database.query(job.query, job.bounds),
    signal,
  );
  return (columns.length === 2 ? countsFrom(rows) : undefined) ?? fail("adf-count-failed", { detail: null });
}
