import type { IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import type { BlobServiceClient, BlockBlobClient } from "@azure/storage-blob";

export class Refusal extends Error {
  constructor(
    readonly statusCode: number,
    readonly code: string,
  ) {
    super(code);
  }
}

export interface Target {
  readonly container: string;
  readonly path: string;
}

/** `/account/container/path`, as in a URL. */
export function targetOf(pathAndQuery: string): Target {
  const [, , container = "", ...path] = (pathAndQuery.split("?")[0] as string).split("/").map(decodeURIComponent);
  return { container, path: path.join("/") };
}

/** Create, append, flush and rename, which Azurite lacks, carried out on its blobs. Each returns its status. */
export class DataLakeCalls {
  private readonly appended = new Map<string, Map<number, Buffer>>();
  private renames: Promise<unknown> = Promise.resolve();

  constructor(private readonly service: BlobServiceClient) {}

  async create(target: Target, headers: IncomingHttpHeaders): Promise<number> {
    const pairs = String(headers["x-ms-properties"] ?? "").matchAll(/(\w+)=([^,]*)/g);
    const metadata = Object.fromEntries([...pairs].map(([, name, value]) => [name, atob(value as string)]));
    await this.blob(target).upload("", 0, { metadata });
    this.appended.set(this.blob(target).url, new Map());
    return 201;
  }

  append(target: Target, position: number, bytes: Buffer): number {
    if (bytes.length === 0) throw new Refusal(400, "InvalidHeaderValue");
    this.pieces(target).set(position, bytes);
    return 202;
  }

  async flush(target: Target, length: number): Promise<number> {
    const pieces = this.pieces(target);
    const ordered: Buffer[] = [];
    for (let position = 0; position !== length; ) {
      const piece = pieces.get(position);
      if (!piece) throw new Refusal(400, "InvalidFlushPosition");
      ordered.push(piece);
      position += piece.length;
    }
    const { metadata } = await this.blob(target).getProperties().catch(missing("PathNotFound"));
    await this.blob(target).upload(Buffer.concat(ordered), length, { metadata });
    return 200;
  }

  /** One at a time, so that each is as good as atomic. */
  rename(target: Target, headers: IncomingHttpHeaders): Promise<number> {
    const done = this.renames.then(async () => {
      const source = this.blob(targetOf(String(headers["x-ms-rename-source"])));
      const { metadata, readableStreamBody } = await source.download().catch(missing("SourcePathNotFound"));
      const bytes = await buffer(readableStreamBody as NodeJS.ReadableStream);
      const conditions = { ifMatch: headers["if-match"], ifNoneMatch: headers["if-none-match"] };
      await this.blob(target).upload(bytes, bytes.length, { metadata, conditions });
      await source.delete();
      this.appended.delete(source.url);
      return 201;
    });
    this.renames = done.catch(() => {});
    return done;
  }

  private pieces(target: Target): Map<number, Buffer> {
    return this.appended.get(this.blob(target).url) ?? missing("PathNotFound")();
  }

  private blob({ container, path }: Target): BlockBlobClient {
    return this.service.getContainerClient(container).getBlockBlobClient(path);
  }
}

function missing(code: string): () => never {
  return () => {
    throw new Refusal(404, code);
  };
}
