// Loaded into every test process and, through NODE_OPTIONS, into its children.
const net = require("node:net");

// Should a test forget its fake credential, the SDK's default must not try a managed identity or a signed-in CLI.
process.env.AZURE_TOKEN_CREDENTIALS = "EnvironmentCredential";

const LOOPBACK = new Set(["127.0.0.1", "localhost"]);
const connect = net.Socket.prototype.connect;

net.Socket.prototype.connect = function connectOnLoopback(...args) {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const host = typeof first === "object" ? first.host : typeof second === "string" ? second : undefined;
  if (host && !LOOPBACK.has(host)) {
    process.nextTick(() => this.destroy(new Error(`Tests may connect to 127.0.0.1 only, not to ${host}`)));
    return this;
  }
  return connect.apply(this, args);
};
