// Stands in for a hosts file: a direct connection to any made-up name reaches one port on this machine.
const net = require("node:net");

const connect = net.Socket.prototype.connect;

net.Socket.prototype.connect = function connectToStandIns(options, ...rest) {
  const standIns = { host: "127.0.0.1", port: Number(process.env.STAND_INS_PORT) };
  return connect.call(this, options.host?.endsWith(".test") ? { ...options, ...standIns } : options, ...rest);
};
