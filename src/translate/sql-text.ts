import type { Expression } from "../expressions/ast.js";
import { partsOf } from "./expression.js";

/** Where a value stands in a statement. Data Factory pastes it there; the native engine binds or quotes it. */
export type SqlPlace = "string" | "name" | "value" | "code";

const HOLE = "\0";
const TOKEN = /--[^\n]*|\/\*[\s\S]*?\*\/|'(?:[^']|'')*'|"[^"]*"|\[[^\]]*\]|[\p{L}\p{N}_@#.\0]+|\S/gu;

/** The statement's text, and each value with its place. */
export function sqlParts(statement: Expression): (string | { value: Expression; place: SqlPlace })[] {
  const parts = partsOf(statement);
  const tokens = [
    ...(parts
      .map((part) => (typeof part === "string" ? part : HOLE))
      .join("")
      .match(TOKEN) ?? []),
  ];
  const places = tokens.flatMap((token, index): SqlPlace[] => {
    const previous = tokens[index - 1] ?? "";
    const isName = /^["[]/.test(token) || /^(from|join|into|update|table|exec|execute|call)$/i.test(previous);
    const isValue = token === HOLE && /^([=<>]|between|like)$/i.test(previous);
    const place = token.startsWith("'") ? "string" : isName ? "name" : isValue ? "value" : "code";
    return Array(token.split(HOLE).length - 1).fill(place);
  });
  return parts.map((part) => (typeof part === "string" ? part : { value: part, place: places.shift() ?? "code" }));
}

/** Changes the text that is neither in a string nor in a comment. */
export function replaceTokens(text: string, replace: (token: string) => string): string {
  return text.replace(TOKEN, replace);
}
