import { once } from "node:events";
import { createServer } from "node:net";

// Speaks enough of SQL Server's protocol (MS-TDS) to record what the driver sends. It runs no SQL: `answer` scripts it.

const [BATCH, ATTENTION, BULK, LOGIN, PRELOGIN] = [1, 6, 7, 16, 18];
const COLLATION = Buffer.from("0904d00034", "hex");
const wide = (text) => Buffer.from(text, "utf16le");
const u16 = (value) => Buffer.of(value & 255, value >> 8);
const u32 = (value) => Buffer.from(new Int32Array([value]).buffer);
const join = (...parts) => Buffer.concat(parts.map((part) => (typeof part === "number" ? Buffer.of(part) : part)));
const sized = (token, ...parts) => join(token, u16(join(...parts).length), ...parts);
const short = (text) => join(text.length, wide(text));
const done = (status = 0, count = 0) => join(0xfd, u16(status), u16(0), u32(count), u32(0));
const errorOf = ({ number, message }) =>
  sized(0xaa, u32(number), 1, 16, u16(message.length), wide(message), 0, 0, u32(1));

/** A value's type and bytes. Objects stand for the types that JavaScript lacks. */
function encode(value) {
  if (typeof value === "boolean") return [join(0x68, 1), join(1, Number(value))];
  if (typeof value === "number") return [join(0x26, 4), join(4, u32(value))];
  if (typeof value === "bigint") return [join(0x26, 8), join(8, Buffer.from(new BigInt64Array([value]).buffer))];
  if (Buffer.isBuffer(value)) return [join(0xa5, u16(8000)), join(u16(value.length), value)];
  if (value?.real) return [join(0x6d, 4), join(4, Buffer.from(new Float32Array([value.real]).buffer))];
  if (value?.guid) return [join(0x24, 16), join(16, Buffer.from(value.guid, "hex"))];
  if (value?.datetime2) return [join(0x2a, 7), join(8, Buffer.from(value.datetime2, "hex"))];
  return [join(0xe7, u16(8000), COLLATION), value === null ? u16(0xffff) : join(u16(value.length * 2), wide(value))];
}

function resultOf(rows) {
  if (rows.length === 0) return Buffer.alloc(0);
  const columns = rows[0].map((value, index) => join(u32(0), u16(1), encode(value)[0], short(`c${index}`)));
  return Buffer.concat([
    join(0x81, u16(columns.length), ...columns),
    ...rows.map((row) => join(0xd1, ...row.map((value) => encode(value)[1]))),
  ]);
}

class Reader {
  at = 0;
  constructor(readonly bytes) {}
  take(size) {
    this.at += size;
    return this.bytes.subarray(this.at - size, this.at);
  }
  number = (size) => this.take(size).readUIntLE(0, size);
  name = () => this.take(2 * this.number(1)).toString("utf16le");
  type() {
    const id = this.number(1);
    const size = this.number(id === 0xe7 ? 2 : 1);
    if (id === 0xe7) this.take(COLLATION.length);
    return { id, size };
  }
  value({ id, size }) {
    if (id === 0x26 || id === 0x68) {
      const bytes = this.take(this.number(1));
      return id === 0x68 ? bytes[0] === 1 : bytes.readInt32LE();
    }
    if (id !== 0xe7) throw new Error(`The driver sent type ${id}, which is not text, an int or a bit`);
    if (size < 0xffff) {
      const length = this.number(2);
      return length === 0xffff ? null : this.take(length).toString("utf16le");
    }
    if (this.take(8).every((byte) => byte === 255)) return null;
    const chunks = [];
    for (let length = this.number(4); length > 0; length = this.number(4)) chunks.push(this.take(length));
    return Buffer.concat(chunks).toString("utf16le");
  }
}

function requestOf(type, bytes) {
  const reader = new Reader(bytes);
  if (type === BULK) {
    reader.take(1);
    const types = Array.from({ length: reader.number(2) }, () => {
      reader.take(6);
      return [reader.type(), reader.name()][0];
    });
    const rows = [];
    while (reader.number(1) === 0xd1) rows.push(types.map((each) => reader.value(each)));
    return { kind: "bulk", text: "", rows };
  }
  reader.take(bytes.readUInt32LE());
  if (type === BATCH) return { kind: "batch", text: bytes.subarray(reader.at).toString("utf16le"), values: [] };
  reader.take(6);
  const values = [];
  while (reader.at < bytes.length) {
    reader.name();
    reader.take(1);
    values.push(reader.value(reader.type()));
  }
  return { kind: "rpc", text: values[0], declared: values[1], values: values.slice(2) };
}

/** `answer(request)` gives rows, an error `{ number, message, followedBy }`, "hang", or nothing. It is also asked about each login. */
export async function startTdsListener(answer) {
  const requests = [];
  const sockets = new Set();
  let connections = 0;

  function reply(type, bytes, connection) {
    if (type === PRELOGIN) return Buffer.from("00000b00060100110001ff10000000000002", "hex");
    if (type === ATTENTION) return done(0x20);
    const request = { connection, ...(type === LOGIN ? { kind: "login", text: "" } : requestOf(type, bytes)) };
    request.text = request.text.replace(/\s+/g, " ").trim();
    const isSetUp = request.text.startsWith("set ansi_nulls");
    if (!isSetUp && type !== LOGIN) requests.push(request);
    const result = isSetUp ? [] : (answer(request) ?? []);
    if (result === "hang") return undefined;
    if (!Array.isArray(result)) return join(...[result, ...(result.followedBy ?? [])].map(errorOf), done(2));
    if (type === LOGIN)
      return join(
        sized(0xe3, 7, 5, COLLATION, 0),
        sized(0xad, 1, Buffer.from("74000004", "hex"), short("Listener"), u32(16)),
        done(),
      );
    return join(resultOf(result), done(0x10, result.length));
  }

  const server = createServer((socket) => {
    const connection = ++connections;
    sockets.add(socket.on("error", () => {}).on("close", () => sockets.delete(socket)));
    let unread = Buffer.alloc(0);
    let message = [];
    socket.on("data", (chunk) => {
      for (unread = join(unread, chunk); unread.length >= 8 && unread.length >= unread.readUInt16BE(2); ) {
        const [type, status] = unread;
        message.push(unread.subarray(8, unread.readUInt16BE(2)));
        unread = unread.subarray(unread.readUInt16BE(2));
        if (!(status & 1)) continue;
        const response = reply(type, Buffer.concat(message), connection) ?? Buffer.alloc(0);
        message = [];
        for (let at = 0; at < response.length; at += 4088) {
          const body = response.subarray(at, at + 4088);
          socket.write(join(4, Number(at + 4088 >= response.length), u16(body.length + 8).reverse(), u32(0), body));
        }
      }
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  };
  return { port: server.address().port, requests, sockets, stop };
}
