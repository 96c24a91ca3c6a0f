import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";

export interface CuttingProxy {
  readonly url: string;
  hasCut(): boolean;
  stop(): void;
}

/** Stands before Postgres, and cuts the connection in place of the answer to the first commit that follows a COPY. */
export async function cutFirstCommit(database: string): Promise<CuttingProxy> {
  const url = new URL(database);
  const port = Number(url.port);
  let hasCut = false;
  const proxy = createServer((client) => {
    const server = connect(port, "127.0.0.1");
    const cut = (): void => {
      client.destroy();
      server.destroy();
    };
    let hasCopied = false;
    for (const socket of [client, server]) socket.on("error", cut).on("close", cut);
    client.pipe(server);
    server.on("data", (answer) => {
      hasCopied ||= answer.includes("COPY ");
      if (hasCut || !hasCopied || !answer.includes("COMMIT\0")) return void client.write(answer);
      hasCut = true;
      cut();
    });
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  url.port = String((proxy.address() as AddressInfo).port);
  return { url: url.href, hasCut: () => hasCut, stop: () => void proxy.close() };
}
