import { fail } from "../../model/problem.js";
import type { Sink, SinkSpec } from "../feed.js";
import type { FileStore } from "../stores/file-store.js";
import { gzip } from "./gzip.js";

export function fileSink(store: FileStore, spec: SinkSpec): Sink {
  const path = spec.path ?? fail("settingMissing", { connection: spec.connection.name, setting: "to.path" });
  return {
    accepts: ["jsonl"],
    async stage(load, feed) {
      let bytes = 0;
      async function* measured(): AsyncGenerator<Uint8Array> {
        for await (const chunk of /\.gz$/i.test(path) ? gzip(feed.bytes) : feed.bytes) {
          bytes += chunk.length;
          yield chunk;
        }
      }
      const staged = await store.stage(path, measured(), load.signal);
      return { ...staged, result: { bytes, output: path } };
    },
    isCommitted: (receipt) => store.isCommitted(path, receipt),
  };
}
