import type { Load, Staged } from "../../connectors/feed.js";
import { openSink, openSource } from "../../connectors/open.js";
import type { StepResult } from "../../model/result.js";
import type { CopyJob, JobControl } from "./job.js";

export interface StagedCopy extends Staged {
  readonly result: StepResult;
}

/** Reads the source to its end and stages all of it. Nothing is visible until `commit`. */
export async function stageCopy(job: CopyJob, control: JobControl): Promise<StagedCopy> {
  const load: Load = { ...job, ...control };
  const [source, sink] = await Promise.all([openSource(job.from), openSink(job.to)]);
  const feed = await source.read(load, sink.accepts);
  const staged = await sink.stage(load, feed);
  return { ...staged, result: { ...feed.result(), ...staged.result } };
}

export async function isCommitted(job: CopyJob, receipt: string): Promise<boolean> {
  return (await openSink(job.to)).isCommitted(receipt);
}
