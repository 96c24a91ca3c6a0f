import { fail } from "../../model/problem.js";
import type { Source, SourceSpec } from "../feed.js";
import { linesFeed } from "../jsonl/lines-feed.js";
import type { FileStore } from "../stores/file-store.js";
import { gunzip } from "./gzip.js";

export function fileSource(store: FileStore, spec: SourceSpec): Source {
  const path = spec.path ?? fail("settingMissing", { connection: spec.connection.name, setting: "from.path" });
  return {
    async read(load) {
      const stored = store.read(path, load.signal);
      return linesFeed([{ name: path, bytes: /\.gz$/i.test(path) ? gunzip(stored, path) : stored }], spec, load);
    },
  };
}
