import { randomUUID } from "node:crypto";
import type { Arguments, Builtin, Builtins } from "../arguments.js";
import { joinWithin, toText, type Value } from "../values.js";

/** Character by character, as .NET does it: `ß` stays, so positions in the result are positions in the original. */
function recase(text: string, change: (character: string) => string): string {
  return text.replace(/[a-z]+|[A-Z]+|\P{ASCII}/gu, (piece) => {
    const changed = change(piece);
    return changed.length === piece.length ? changed : piece;
  });
}

function upper(text: string): string {
  return recase(text, (piece) => piece.toUpperCase());
}

function ignoringCase(search: (text: string, sought: string) => Value): Builtin {
  return { arity: [2, 2], run: (args) => search(upper(args.text(0)), upper(args.text(1))) };
}

function substring(args: Arguments): string {
  const text = args.text(0);
  const start = args.integer(1);
  const end = args.count > 2 ? start + args.integer(2) : text.length;
  return start < 0 || end < start || end > text.length ? args.outOfRange() : text.slice(start, end);
}

function replace(args: Arguments): string {
  const sought = args.text(1) || args.refuse(1, "nonEmpty");
  return joinWithin(args.text(0).split(sought), String, args.text(2));
}

function guid(args: Arguments): string {
  const id = randomUUID();
  const digits = id.replaceAll("-", "");
  const hex = digits.replace(/(.{8})(.{4})(.{4})(.*)/, (_, a, b, c, rest: string) => {
    return `{0x${a},0x${b},0x${c},{${rest.replace(/../g, ",0x$&").slice(1)}}}`;
  });
  const formats = new Map(Object.entries({ D: id, N: digits, B: `{${id}}`, P: `(${id})`, X: hex }));
  return formats.get(args.optionalText(0)?.toUpperCase() || "D") ?? args.refuse(0, "guidFormat");
}

export const stringFunctions: Builtins = {
  concat: { arity: [1], run: (args) => joinWithin(args.all(), toText) },
  startsWith: ignoringCase((text, sought) => text.startsWith(sought)),
  endsWith: ignoringCase((text, sought) => text.endsWith(sought)),
  indexOf: ignoringCase((text, sought) => text.indexOf(sought)),
  lastIndexOf: ignoringCase((text, sought) => text.lastIndexOf(sought)),
  substring: { arity: [2, 3], run: substring },
  replace: { arity: [3, 3], run: replace },
  split: { arity: [2, 2], run: (args) => (args.text(1) ? args.text(0).split(args.text(1)) : [args.text(0)]) },
  toLower: { arity: [1, 1], run: (args) => recase(args.text(0), (piece) => piece.toLowerCase()) },
  toUpper: { arity: [1, 1], run: (args) => upper(args.text(0)) },
  trim: { arity: [1, 1], run: (args) => args.text(0).trim() },
  guid: { arity: [0, 1], run: guid },
};
