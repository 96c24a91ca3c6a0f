import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

export type Victim = "parent" | "workers" | "both";

const ROOT = dirname(createRequire(import.meta.url).resolve("#package"));

const LOG_KEPT = 4000;

function signalIfThere(pid: number, signal: NodeJS.Signals): boolean {
  try {
    return process.kill(pid, signal);
  } catch {
    return false;
  }
}

/** One `rowcall serve` and its workers, in a process group of their own. */
export class Replica {
  /** The exit code, or null if a signal ended it. */
  readonly exited: Promise<number | null>;
  readonly pid: number;
  isServing = false;
  isAlive = true;
  log = "";
  private readonly child: ChildProcess;

  constructor(folder: string, variables: Readonly<Record<string, string>>) {
    this.child = spawn(process.execPath, [join(ROOT, "dist/sandbox/faults/clocked-main.js"), "serve"], {
      cwd: folder,
      env: { ...process.env, ...variables },
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.pid = this.child.pid as number;
    this.child.stdout?.once("data", () => {
      this.isServing = true;
    });
    this.child.stderr?.on("data", (chunk) => {
      this.log = (this.log + chunk).slice(-LOG_KEPT);
    });
    // Ctrl-C does not reach a group of its own.
    const end = (): boolean => this.signal("both", "SIGKILL");
    process.once("exit", end);
    this.exited = once(this.child, "exit").then(([code]) => {
      process.off("exit", end);
      this.isAlive = false;
      return code;
    });
  }

  workers(): number[] {
    const { stdout } = spawnSync("pgrep", ["-P", String(this.pid)], { encoding: "utf8" });
    return stdout.split("\n").filter(Boolean).map(Number);
  }

  /** Gives false if there was no such process. */
  signal(victim: Victim, signal: NodeJS.Signals): boolean {
    if (victim === "parent") return this.child.kill(signal);
    if (victim === "both") return signalIfThere(-this.pid, signal);
    return this.workers().filter((pid) => signalIfThere(pid, signal)).length > 0;
  }

  async kill(victim: Victim): Promise<boolean> {
    const struck = this.signal(victim, "SIGKILL");
    if (victim !== "workers") await this.exited;
    return struck;
  }
}
