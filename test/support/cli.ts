import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";

const MAIN = fileURLToPath(new URL("../../dist/src/main.js", import.meta.url));

/** Starts the real command line. It is killed when the test ends, if it is still running. */
export function spawnRowcall(folder, args, env = {}, main = MAIN) {
  const child = spawn(process.execPath, [main, ...args], {
    cwd: folder,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const ended = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  /** Resolves with the match once stdout has it. */
  const printed = async (pattern) => {
    while (!pattern.test(output.stdout)) {
      if ((await Promise.race([once(child.stdout, "data"), ended])).stderr !== undefined)
        throw new Error(output.stderr);
    }
    return pattern.exec(output.stdout);
  };
  return { child, output, ended, printed };
}

/** Runs it to its end: `{ code, stdout, stderr }`. */
export function rowcall(folder, ...args) {
  return spawnRowcall(folder, args).ended;
}
