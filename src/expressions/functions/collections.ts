import type { Arguments, Builtins } from "../arguments.js";
import { identityOf, isList, isObject, joinWithin, ownValue, toText, type Value, type ValueObject } from "../values.js";

function contains(args: Arguments): boolean {
  const collection = args.value(0);
  if (isObject(collection)) return ownValue(collection, args.text(1)) !== undefined;
  const sequence = args.sequence(0);
  if (!isList(sequence)) return sequence.includes(toText(args.value(1)));
  return byIdentity(sequence).has(identityOf(args.value(1)));
}

function empty(args: Arguments): boolean {
  const value = args.value(0);
  return value === null || (isObject(value) ? Object.keys(value) : args.sequence(0)).length === 0;
}

function byIdentity(items: readonly Value[]): Map<string, Value> {
  return new Map(items.map((item) => [identityOf(item), item]));
}

function objectsOf(args: Arguments): ValueObject[] {
  return args.all().map((value, index) => (isObject(value) ? value : args.refuse(index, "object")));
}

function common(lists: readonly (readonly Value[])[]): Value[] {
  const [first = [], ...others] = lists.map(byIdentity);
  return [...first].filter(([identity]) => others.every((other) => other.has(identity))).map(([, item]) => item);
}

function union(args: Arguments): Value {
  if (isObject(args.value(0))) return Object.fromEntries(objectsOf(args).flatMap(Object.entries));
  return [...byIdentity(args.indexes.flatMap((index) => args.list(index))).values()];
}

function intersection(args: Arguments): Value {
  if (!isObject(args.value(0))) return common(args.indexes.map((index) => args.list(index)));
  return Object.fromEntries(common(objectsOf(args).map(Object.entries)) as [string, Value][]);
}

function countOf(args: Arguments): number {
  return args.integer(1) < 0 ? args.outOfRange() : args.integer(1);
}

export const collectionFunctions: Builtins = {
  contains: { arity: [2, 2], run: contains },
  empty: { arity: [1, 1], run: empty },
  length: { arity: [1, 1], run: (args) => args.sequence(0).length },
  first: { arity: [1, 1], run: (args) => args.sequence(0).at(0) ?? null },
  last: { arity: [1, 1], run: (args) => args.sequence(0).at(-1) ?? null },
  take: { arity: [2, 2], run: (args) => args.sequence(0).slice(0, countOf(args)) },
  skip: { arity: [2, 2], run: (args) => args.sequence(0).slice(countOf(args)) },
  join: { arity: [2, 2], run: (args) => joinWithin(args.list(0), toText, args.text(1)) },
  union: { arity: [2], run: union },
  intersection: { arity: [2], run: intersection },
};
