import { type Expression, functionsUsed } from "../expressions/ast.js";
import { signatureOf } from "../expressions/catalogue.js";
import { evaluate } from "../expressions/evaluate.js";
import { checkLimit } from "../expressions/limits.js";
import { parseTemplate } from "../expressions/parse.js";
import type { Json } from "../model/template.js";

// Both translators hold a template as one expression, in which text with `@{...}` is a `concat`.

const VOLATILE = /^(utcNow|guid|rand|getPastTime|getFutureTime)$/;

export const literal = (value: string | boolean | null): Expression => ({ kind: "literal", value });

export const call = (name: string, ...args: (Expression | string)[]): Expression => ({
  kind: "call",
  name,
  args: args.map((each) => (typeof each === "string" ? literal(each) : each)),
});

export function textOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" && typeof expression.value === "string" ? expression.value : undefined;
}

/** Its text and its values in order, with neighbouring texts joined. */
export function partsOf(...pieces: readonly (Expression | string)[]): (Expression | string)[] {
  const parts: (Expression | string)[] = [];
  const add = (piece: Expression | string): void => {
    if (typeof piece !== "string" && piece.kind === "call" && piece.name === "concat") {
      for (const each of piece.args) add(each);
      return;
    }
    const part = typeof piece === "string" ? piece : piece.kind === "number" ? piece.text : (textOf(piece) ?? piece);
    if (typeof part === "string" && typeof parts.at(-1) === "string") parts.push(`${parts.pop()}${part}`);
    else if (part !== "") parts.push(part);
  };
  for (const piece of pieces) add(piece);
  return parts;
}

export function concat(...pieces: readonly (Expression | string)[]): Expression {
  const parts = partsOf(...pieces);
  return parts.every((part) => typeof part === "string") ? literal(parts.join("")) : call("concat", ...parts);
}

export function read(template: string): Expression {
  const parsed = parseTemplate(template);
  return parsed.kind === "expression" ? parsed.expression : concat(...parsed.parts);
}

export function constant(value: Json): Expression {
  if (typeof value === "number") return { kind: "number", text: String(value) };
  return typeof value === "object" && value !== null ? call("json", JSON.stringify(value)) : literal(value);
}

export function source(expression: Expression): string {
  switch (expression.kind) {
    case "number":
      return expression.text;
    case "literal":
      return typeof expression.value === "string"
        ? `'${expression.value.replaceAll("'", "''")}'`
        : `${expression.value}`;
    case "call": {
      const { name, args } = expression;
      return `${name === "concat" && args.length === 1 ? "string" : name}(${args.map(source).join(", ")})`;
    }
    default: {
      const { target, key, optional } = expression;
      const name = /^[a-z_]\w*$/i.exec(textOf(key) ?? "")?.[0];
      return `${source(target)}${optional ? "?" : ""}${name ? `.${name}` : `[${source(key)}]`}`;
    }
  }
}

/** The inverse of `read`. */
export function write(expression: Expression): string {
  const isText = textOf(expression) !== undefined || (expression.kind === "call" && expression.name === "concat");
  if (!isText) return `@${source(expression)}`;
  const plain = (text: string): string => text.replace(/^@+|@+(?=\{|$)/g, "@{'$&'}");
  return partsOf(expression)
    .map((part) => (typeof part === "string" ? plain(part) : `@{${source(part)}}`))
    .join("");
}

export const uses = (expression: Expression): string[] => functionsUsed({ kind: "expression", expression });

function folded(expression: Expression): Expression {
  if (uses(expression).some((name) => VOLATILE.test(name) || !signatureOf(name)?.run)) return expression;
  const value = evaluate(`@${source(expression)}`, { now: 0, functions: {} });
  return typeof value === "string" ? literal(value) : expression;
}

/** Replaces, outermost first, and works out the text that no longer depends on a run. A replacement is final. */
export function rewrite(expression: Expression, replace: (each: Expression) => Expression | undefined): Expression {
  const replacement = replace(expression);
  if (replacement) return replacement;
  if (expression.kind !== "call" && expression.kind !== "member") return expression;
  const inner = (each: Expression): Expression => rewrite(each, replace);
  if (expression.kind === "call" && expression.name === "concat") return concat(...expression.args.map(inner));
  const result: Expression =
    expression.kind === "call"
      ? { ...expression, args: expression.args.map(inner) }
      : { ...expression, target: inner(expression.target), key: inner(expression.key) };
  checkLimit("length", source(result).length);
  try {
    return folded(result);
  } catch {
    // It may stand in a branch that is never taken.
    return result;
  }
}

/** `["pipeline", "parameters", "Day"]` for `pipeline().parameters.Day`. Empty for anything but such a chain. */
export function chainOf(expression: Expression): string[] {
  if (expression.kind === "call") return expression.args.length === 0 ? [expression.name] : [];
  if (expression.kind !== "member") return [];
  const [above, key] = [chainOf(expression.target), textOf(expression.key)];
  return above.length > 0 && key !== undefined ? [...above, key] : [];
}
