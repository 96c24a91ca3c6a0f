import type { Load } from "../../connectors/feed.js";
import { openSink } from "../../connectors/open.js";
import type { Figures } from "../../model/status.js";
import { openFeed } from "./copy.js";
import type { CopyJob, JobControl } from "./job.js";

/** What the copy would carry if it ran now. The sink only says which encoding to read: nothing is written. */
export async function recountCopy(job: CopyJob, control: JobControl): Promise<Figures> {
  const load: Load = { ...job, ...control, reject: job.from.skipBadRows ? () => {} : undefined };
  const sink = await openSink(job.to, job.from);
  const feed = await openFeed(job, { ...sink, prepare: undefined }, load);
  try {
    for await (const _ of feed.table?.batches ?? feed.bytes);
  } finally {
    await feed.close?.();
  }
  const { rows, counts } = feed.result();
  return { rows, counts };
}
