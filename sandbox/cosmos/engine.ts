import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

/** The parts of the query engine's syntax tree that the stand-in looks at. */
export interface Node {
  readonly type: string;
  readonly name?: string;
  readonly value?: unknown;
  readonly operator?: string;
  readonly left?: Node;
  readonly right?: Node;
  readonly object?: Node;
  readonly property?: Node;
}

export interface QuerySpec {
  readonly query: string;
  readonly parameters?: readonly { readonly name: string; readonly value: unknown }[];
}

export interface Select {
  readonly top?: { value: { value: number } };
  readonly where?: { condition: Node };
  readonly from?: { joins?: unknown[]; source: { iteration?: boolean } };
  readonly orderBy?: { expressions: { expression: Node; order: string | null }[] };
}

export interface Compiled {
  readonly select: Select;
  /** Each row with the document that it came from, if it came from one. */
  run(documents: readonly object[]): [row: unknown, source?: object][];
}

// The SQL engine of @vercel/cosmosdb-server, whose own server keeps neither raw bytes nor partitions.
const require = createRequire(import.meta.url);
const [engine, aggregates, functions, helpers] = ["index", "aggregate-functions", "builtin-functions", "helpers"].map(
  (name) => require(`@zeit/cosmosdb-query/lib/${name}.js`),
);

// Its parser backtracks without memory, so each bracket multiplies its time by five. This gives it one.
const RULE = "function peg$parsescalar_conditional_expression() {";
const REMEMBERING = `var parsed = new Map(); ${RULE}
  var start = peg$currPos, known = parsed.get(start);
  if (!known) parsed.set(start, (known = [parseAfresh(), peg$currPos]));
  peg$currPos = known[1];
  return known[0];
} function parseAfresh() {`;
const parserPath = require.resolve("@zeit/cosmosdb-query/lib/parser.js");
const parser = { exports: {} };
new Function("module", readFileSync(parserPath, "utf8").split(RULE).join(REMEMBERING))(parser);
Object.assign(require(parserPath), parser.exports);

// The engine's own paging and its reducer copy the whole result for each row. These keep a query linear.
const unpaged = { ...helpers, paginate: (rows: [unknown, object?][]) => ({ rows, result: rows.map(([row]) => row) }) };
const collection = (documents: readonly object[]): object => ({
  reduce: (step: (rows: unknown[], document: object) => unknown[]) =>
    documents.flatMap((document) => step([], document)),
});

export function compile({ query, parameters = [] }: QuerySpec): Compiled {
  const { ast, code } = engine.default(query);
  const execute = new Function(`return (${code})`)();
  const values = Object.fromEntries(parameters.map(({ name, value }) => [name.slice(1), value]));
  return {
    select: ast.body,
    run(documents) {
      const { rows, result } = execute(aggregates, functions, collection(documents), unpaged, {}, values);
      const pairs: [unknown, object?][] = rows ?? result.map((row: unknown) => [row]);
      return pairs.filter(([row]) => row !== undefined).map(([row, scope]) => [row, Object.values(scope ?? {})[0]]);
    },
  };
}

export function pathOf(node: Node | undefined): string[] | undefined {
  if (node?.type === "identifier") return [];
  const parent = node?.type === "scalar_member_expression" ? pathOf(node.object) : undefined;
  const name = node?.property?.type === "identifier" ? node.property.name : node?.property?.value;
  return parent && typeof name === "string" ? [...parent, name] : undefined;
}

export function valueAt(document: unknown, path: readonly string[]): unknown {
  return path.reduce((inner, name) => (inner as Record<string, unknown> | null | undefined)?.[name], document);
}
