import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";

/** Checks the master-key signature as the service does, or else an Entra token. */
export function isAuthorised(
  request: IncomingMessage,
  segments: readonly string[],
  key: string,
  token?: string,
): boolean {
  const given = /^type=(\w+)&ver=1\.0&sig=(.*)$/.exec(decodeURIComponent(request.headers.authorization ?? ""));
  if (given?.[1] === "aad") return given[2] === token;
  const isFeed = segments.length % 2 === 1;
  const type = segments.at(isFeed ? -1 : -2) ?? "";
  const link = (isFeed ? segments.slice(0, -1) : segments).join("/");
  const signed = `${request.method?.toLowerCase()}\n${type}\n${link}\n${String(request.headers["x-ms-date"]).toLowerCase()}\n\n`;
  return given?.[2] === createHmac("sha256", Buffer.from(key, "base64")).update(signed).digest("base64");
}
