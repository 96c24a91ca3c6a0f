import type { Arguments, Builtin, Builtins } from "../arguments.js";
import { identityOf, magnitude, type Value } from "../values.js";

type Comparable = string | number | bigint;

function comparing(holds: (left: Comparable, right: Comparable) => boolean): Builtin {
  return {
    arity: [2, 2],
    run: (args) =>
      typeof args.value(0) === "string"
        ? holds(args.text(0), args.text(1))
        : holds(magnitude(args.number(0)), magnitude(args.number(1))),
  };
}

function equals(args: Arguments): boolean {
  // In Data Factory, true equals 1.
  const identity = (value: Value): string => identityOf(typeof value === "boolean" ? Number(value) : value);
  return identity(args.value(0)) === identity(args.value(1));
}

export const logicFunctions: Builtins = {
  and: { arity: [2], run: (args) => args.indexes.every((index) => args.boolean(index)) },
  or: { arity: [2], run: (args) => args.indexes.some((index) => args.boolean(index)) },
  not: { arity: [1, 1], run: (args) => !args.boolean(0) },
  if: { arity: [3, 3], run: (args) => args.value(args.boolean(0) ? 1 : 2) },
  equals: { arity: [2, 2], run: equals },
  greater: comparing((left, right) => left > right),
  greaterOrEquals: comparing((left, right) => left >= right),
  less: comparing((left, right) => left < right),
  lessOrEquals: comparing((left, right) => left <= right),
};
