import { fail } from "../model/problem.js";

/** This machine, and the address at which Azure hands out a managed identity's tokens. */
const ALWAYS_DIRECT = ["localhost", "127.0.0.1", "[::1]", "169.254.169.254"];
const NAMES = ["HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"];

/**
 * The proxy variables, spelled so that `fetch` and the Azure SDKs read them alike: they differ over letter case,
 * `*`, and whether a name stands for its subdomains too. Nothing if no proxy is to be used.
 */
export function proxyVariables(environment: NodeJS.ProcessEnv): Record<string, string> | undefined {
  const [https, http, exceptions = ""] = NAMES.map((name) => environment[name] || environment[name.toLowerCase()]);
  const direct = exceptions.split(/[\s,]+/).filter(Boolean);
  const written = https || http;
  if (!written || direct.includes("*")) return undefined;
  const url = written.includes("://") ? written : `http://${written}`;
  if (!/^https?:/i.test(url) || !URL.canParse(url)) fail("proxy-invalid", {});
  const domains = new Set([...ALWAYS_DIRECT, ...direct].map((host) => host.toLowerCase().replace(/^(\*?\.)?/, ".")));
  return { HTTPS_PROXY: url, NO_PROXY: [...domains].join(",") };
}

/** Sends this process's web requests through `HTTPS_PROXY`. Call it before any SDK is loaded. */
export async function applyProxy(): Promise<void> {
  const variables = proxyVariables(process.env);
  for (const name of NAMES) for (const spelling of [name, name.toLowerCase()]) delete process.env[spelling];
  if (!variables) return;
  Object.assign(process.env, variables);
  const { EnvHttpProxyAgent, setGlobalDispatcher } = await import("undici");
  setGlobalDispatcher(new EnvHttpProxyAgent());
}

export const isProxied = (): boolean => Boolean(process.env.HTTPS_PROXY);
