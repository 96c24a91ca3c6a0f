import { fork } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";

/** Azurite's Blob service in a child process, with one account and nothing on disk. */
export async function startAzurite(account: string, key: string): Promise<{ port: number; stop(): Promise<void> }> {
  const flags =
    "--blobHost 127.0.0.1 --blobPort 0 --inMemoryPersistence --silent --disableTelemetry --skipApiVersionCheck";
  const child = fork(createRequire(import.meta.url).resolve("azurite/dist/src/blob/main.js"), flags.split(" "), {
    cwd: tmpdir(),
    env: { ...process.env, AZURITE_ACCOUNTS: `${account}:${key}` },
    // It ends with its parent, however that ends.
    execArgv: ["--import", "data:text/javascript,process.on('disconnect',()=>process.exit())"],
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const port = await new Promise<number>((resolve, reject) => {
    let output = "";
    child.stdout?.on("data", (text) => {
      output += text;
      const listening = /listens on http:\/\/127\.0\.0\.1:(\d+)\n/.exec(output);
      if (listening) resolve(Number(listening[1]));
    });
    void exited.then(() => reject(new Error(`Azurite did not start: ${output}`)), reject);
  });
  return {
    port,
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
