import { execFile, execFileSync } from "node:child_process";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { freePort } from "./free-port.js";

export interface Postgres {
  /** Makes an empty database and gives its URL. */
  createDatabase(): Promise<string>;
  /** It stays down until `meanwhile` has ended. */
  restart(meanwhile?: () => Promise<void>): Promise<void>;
  stop(): Promise<void>;
}

const DEBIAN_VERSIONS = "/usr/lib/postgresql";

// Debian keeps the server's programs off the PATH.
function program(name: string): string {
  const newest = existsSync(DEBIAN_VERSIONS) && readdirSync(DEBIAN_VERSIONS).sort().at(-1);
  return newest ? join(DEBIAN_VERSIONS, newest, "bin", name) : name;
}

// Postgres refuses to run as root.
function owner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string): number => Number(execFileSync("id", [flag, "nobody"]));
  return { uid: id("-u"), gid: id("-g") };
}

/** A throwaway cluster on 127.0.0.1. */
export async function startPostgres(): Promise<Postgres> {
  const folder = mkdtempSync(join(tmpdir(), "rowcall-postgres-"));
  const user = owner();
  if (user) chownSync(folder, user.uid, user.gid);
  const run = (name: string, ...args: string[]): Promise<unknown> =>
    promisify(execFile)(program(name), ["-D", join(folder, "data"), ...args], { ...user, cwd: folder });
  const port = await freePort();
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off`;
  const control = (action: string): Promise<unknown> =>
    run("pg_ctl", "-w", "-m", "fast", "-l", join(folder, "log"), "-o", settings, action);
  const url = (database: string): string => `postgres://rowcall@127.0.0.1:${port}/${database}`;

  await run("initdb", "-U", "rowcall", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
  await control("start");
  let databases = 0;
  return {
    async createDatabase() {
      const name = `db${++databases}`;
      const client = new pg.Client(url("postgres"));
      await client.connect();
      await client.query(`create database ${name}`).finally(() => client.end());
      return url(name);
    },
    async restart(meanwhile) {
      await control("stop");
      await meanwhile?.();
      await control("start");
    },
    async stop() {
      await control("stop");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
