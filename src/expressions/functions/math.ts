import type { Arguments, Builtin, Builtins } from "../arguments.js";
import { checkLimit } from "../limits.js";
import { float, integer, isInteger, isList, isNumeric, magnitude, type Numeric } from "../values.js";

/** Two integers give an exact 64-bit integer; a float on either side gives a float. */
function arithmetic(
  exact: (left: bigint, right: bigint) => bigint | undefined,
  approximate: (left: number, right: number) => number,
): Builtin {
  function compute(left: Numeric, right: Numeric): Numeric | undefined {
    if (!isInteger(left) || !isInteger(right)) {
      return float(approximate(Number(magnitude(left)), Number(magnitude(right))));
    }
    const result = exact(BigInt(left), BigInt(right));
    return result === undefined ? undefined : integer(result);
  }
  return { arity: [2, 2], run: (args) => compute(args.number(0), args.number(1)) ?? args.outOfRange() };
}

function extreme(beats: (candidate: number | bigint, best: number | bigint) => boolean): Builtin {
  return {
    arity: [1],
    run(args) {
      const first = args.value(0);
      const numbers = args.count === 1 && isList(first) ? first : args.indexes.map((index) => args.number(index));
      if (numbers.length === 0 || !numbers.every(isNumeric)) return args.refuse(0, "numbers");
      return numbers.reduce((best, candidate) => (beats(magnitude(candidate), magnitude(best)) ? candidate : best));
    },
  };
}

function range(args: Arguments): number[] {
  const [start, count] = [args.integer(0), args.integer(1)];
  checkLimit("range", count);
  if (count < 0 || ![start, start + count].every(Number.isSafeInteger)) return args.outOfRange();
  return Array.from({ length: count }, (_, index) => start + index);
}

function rand(args: Arguments): number {
  const [min, max] = [args.integer(0), args.integer(1)];
  return max < min ? args.outOfRange() : min + Math.floor(Math.random() * (max - min));
}

export const mathFunctions: Builtins = {
  add: arithmetic(
    (a, b) => a + b,
    (a, b) => a + b,
  ),
  sub: arithmetic(
    (a, b) => a - b,
    (a, b) => a - b,
  ),
  mul: arithmetic(
    (a, b) => a * b,
    (a, b) => a * b,
  ),
  div: arithmetic(
    (a, b) => (b === 0n ? undefined : a / b),
    (a, b) => a / b,
  ),
  mod: arithmetic(
    (a, b) => (b === 0n ? undefined : a % b),
    (a, b) => a % b,
  ),
  min: extreme((candidate, best) => candidate < best),
  max: extreme((candidate, best) => candidate > best),
  range: { arity: [2, 2], run: range },
  rand: { arity: [2, 2], run: rand },
};
