import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { text } from "node:stream/consumers";

const SAMPLE_MS = 50;
const TICKS_PER_SECOND = 100;

export interface Measurement {
  readonly seconds: number;
  /** Of the process and all that it started and waited for. */
  readonly cpuSeconds: number;
  /** The most that the process tree held at one moment. */
  readonly peakMiB: number;
  readonly stdout: string;
}

/** Runs a command to its end, start-up included. Reads /proc, so it needs Linux. */
export async function measure([command, ...args]: readonly string[]): Promise<Measurement> {
  const cpuBefore = childrenCpuSeconds();
  const started = performance.now();
  const child = spawn(command as string, args, { stdio: ["ignore", "pipe", "pipe"] });
  let peakKiB = 0;
  const sampler = setInterval(() => {
    peakKiB = Math.max(peakKiB, treeKiB(String(child.pid)));
  }, SAMPLE_MS);
  const [stdout, stderr, [code]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]).finally(() => clearInterval(sampler));
  const seconds = (performance.now() - started) / 1000;
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}\n${stdout}${stderr}`);
  return { seconds, cpuSeconds: childrenCpuSeconds() - cpuBefore, peakMiB: peakKiB / 1024, stdout };
}

function childrenCpuSeconds(): number {
  const stat = readFileSync("/proc/self/stat", "utf8");
  const [user, system] = stat.slice(stat.lastIndexOf(")")).split(" ").slice(14, 16);
  return (Number(user) + Number(system)) / TICKS_PER_SECOND;
}

function treeKiB(pid: string): number {
  try {
    const own = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1] ?? 0);
    return readdirSync(`/proc/${pid}/task`)
      .flatMap((thread) => readFileSync(`/proc/${pid}/task/${thread}/children`, "utf8").split(" ").filter(Boolean))
      .reduce((total, child) => total + treeKiB(child), own);
  } catch {
    // It ended while being looked at.
    return 0;
  }
}
