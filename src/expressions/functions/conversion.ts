import { randomUUID } from "node:crypto";
import { unescape as percentDecode } from "node:querystring";
import type { Arguments, Builtin, Builtins } from "../arguments.js";
import { float, integer, isNumeric, magnitude, parseNumber, toText, type Value } from "../values.js";

function unary(run: Builtin["run"]): Builtin {
  return { arity: [1, 1], run };
}

function numberOf(args: Arguments): number | bigint {
  const value = args.value(0);
  const number = typeof value === "string" ? parseNumber(value.trim()) : value;
  return number !== undefined && isNumeric(number) ? magnitude(number) : args.refuse(0, "number");
}

function int(args: Arguments): Value {
  const number = numberOf(args);
  if (!Number.isInteger(Number(number))) return args.refuse(0, "integer");
  return integer(BigInt(number)) ?? args.outOfRange();
}

function bool(args: Arguments): boolean {
  const value = args.value(0);
  if (isNumeric(value)) return magnitude(value) !== 0;
  const word = toText(value).trim().toLowerCase();
  return word === "true" || word === "false" ? word === "true" : args.refuse(0, "boolean");
}

/** JSON.parse rounds long integers, so they pass through it as marked strings. */
function parseExactJson(text: string): Value {
  JSON.parse(text);
  const mark = randomUUID();
  const marked = text.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/gi, (token) =>
    /^-?\d{16,}$/.test(token) ? `"${mark}${token}"` : token,
  );
  return JSON.parse(marked, (_key, value) => {
    if (typeof value !== "string" || !value.startsWith(mark)) return value;
    const exact = BigInt(value.slice(mark.length));
    return integer(exact) ?? exact;
  });
}

function json(args: Arguments): Value {
  const value = args.value(0);
  if (typeof value !== "string") return value;
  try {
    return parseExactJson(value);
  } catch {
    return args.refuse(0, "json");
  }
}

const fromBase64 = unary((args) => {
  const text = args.text(0).replace(/\s/g, "");
  return /^[a-z\d+/]*={0,2}$/i.test(text) ? Buffer.from(text, "base64").toString() : args.refuse(0, "base64");
});

// Unlike encodeURIComponent, .NET leaves only RFC 3986's unreserved characters alone.
const toUriComponent = unary((args) =>
  args.text(0).replace(/[^\w.~-]+/g, (run) => Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&")),
);

const fromUriComponent = unary((args) => percentDecode(args.text(0)));

export const conversionFunctions: Builtins = {
  string: unary((args) => toText(args.value(0))),
  int: unary(int),
  float: unary((args) => float(Number(numberOf(args))) ?? args.outOfRange()),
  bool: unary(bool),
  json: unary(json),
  array: unary((args) => args.all()),
  createArray: { arity: [0], run: (args) => args.all() },
  coalesce: { arity: [1], run: (args) => args.value(args.indexes.find((index) => args.value(index) !== null) ?? 0) },
  base64: unary((args) => Buffer.from(args.text(0)).toString("base64")),
  base64ToString: fromBase64,
  decodeBase64: fromBase64,
  uriComponent: toUriComponent,
  encodeUriComponent: toUriComponent,
  uriComponentToString: fromUriComponent,
  decodeUriComponent: fromUriComponent,
};
