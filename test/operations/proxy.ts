import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { WebSocket, WebSocketServer } from "ws";
import { scratchFolder } from "../support/scratch.js";

const HOSTS = fileURLToPath(new URL("proxy-hosts.cjs", import.meta.url));

function certificateFor(names) {
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => join(scratchFolder(), name));
  const alternatives = `subjectAltName=${names.map((name) => `DNS:${name}`)}`;
  const options = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=stand-ins".split(" ");
  execFileSync("openssl", [...options, "-addext", alternatives, "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { file: cert, key: readFileSync(key), cert: readFileSync(cert) };
}

/**
 * A proxy that wants a password and tunnels only to `standIns`: made-up names, each for a loopback address.
 * It ends TLS itself, and puts the names in place of the addresses in what the stand-ins answer.
 * `allowDirect` gives the variables under which the names can be reached without it too.
 */
export async function startProxy(standIns) {
  const { file, ...tls } = certificateFor(Object.keys(standIns));
  const [seen, seenDirect] = [[], []];
  const disguise = (bytes) =>
    Object.entries(standIns).reduce(
      (text, [name, url]) => text.replace(new RegExp(`(http|ws)://${new URL(url).host}`, "g"), `$1s://${name}`),
      bytes.toString("latin1"),
    );
  const onward = ({ headers, url }) => new URL(standIns[headers.host] + url);

  const front = https.createServer(tls, (request, response) => {
    const isDirect = request.socket.localPort === front.address()?.port;
    (isDirect ? seenDirect : seen).push(request.headers.host + request.url.split("?")[0]);
    const url = onward(request);
    // The lake's stand-in has the account in its paths.
    const renamed = request.headers["x-ms-rename-source"];
    if (renamed) request.headers["x-ms-rename-source"] = new URL(standIns[request.headers.host]).pathname + renamed;
    const sent = http.request(url, { method: request.method, headers: { ...request.headers, host: url.host } });
    request.pipe(sent).on("error", () => response.destroy());
    sent.on("response", async (answer) => {
      const body = Buffer.from(disguise(await buffer(answer)), "latin1");
      const { "transfer-encoding": _, ...headers } = answer.headers;
      if (request.method !== "HEAD") headers["content-length"] = body.length;
      response.writeHead(answer.statusCode, headers).end(body);
    });
  });
  new WebSocketServer({ server: front }).on("connection", (client, request) => {
    seen.push(`${request.headers.host} socket`);
    const service = new WebSocket(onward(request)).on("error", () => client.terminate());
    service.on("message", (data) => client.send(Buffer.from(disguise(data), "latin1").toString()));
    client.on("message", (data) => service.send(String(data))).on("close", () => service.terminate());
  });

  const sockets = [];
  const proxy = http.createServer().on("connect", ({ url, headers }, socket) => {
    sockets.push(socket.on("error", () => {}));
    const isAllowed =
      headers["proxy-authorization"] === `Basic ${btoa("ops:proxy-password")}` && url.split(":")[0] in standIns;
    if (!isAllowed) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    front.emit("connection", socket);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    proxy.close();
    front.close();
    for (const socket of sockets) socket.destroy();
  });
  const env = { HTTPS_PROXY: `http://ops:proxy-password@127.0.0.1:${proxy.address().port}`, NODE_EXTRA_CA_CERTS: file };
  async function allowDirect() {
    await once(front.listen(0, "127.0.0.1"), "listening");
    const NODE_OPTIONS = `${process.env.NODE_OPTIONS} --require ${JSON.stringify(HOSTS)}`;
    return { ...env, NODE_OPTIONS, STAND_INS_PORT: String(front.address().port) };
  }
  return { env, seen, seenDirect, allowDirect };
}
