// Checks that every expression in a folder of Data Factory JSON parses, or is refused by a function's name.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { explain } from "../../blocks/text/explain.js";
import { functionsUsed } from "../../src/expressions/ast.js";
import { parseTemplate } from "../../src/expressions/parse.js";
import { problemOf } from "../../src/model/problem.js";

const folder = process.argv[2];
if (!folder) {
  console.error("Usage: node dist/scripts/real-data/expressions.js FOLDER");
  process.exit(2);
}

function expressionsIn(file: string): string[] {
  const found: string[] = [];
  JSON.parse(new TextDecoder().decode(readFileSync(file)), (key, value) => {
    // Data Factory does not evaluate descriptions.
    if (typeof value === "string" && key !== "description" && /^@|@\{/.test(value)) found.push(value);
    return value;
  });
  return found;
}

const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".json"));
const functions = new Set<string>();
const counts = { parsed: 0, refused: 0, failed: 0 };

for (const file of files) {
  for (const text of expressionsIn(join(folder, file))) {
    try {
      for (const name of functionsUsed(parseTemplate(text))) functions.add(name);
      counts.parsed++;
    } catch (error) {
      const problem = problemOf(error);
      const outcome = problem.code === "expression-unsupported-function" ? "refused" : "failed";
      counts[outcome]++;
      console.log(`${outcome}: ${file}: ${explain(problem).cause} ${JSON.stringify(text.slice(0, 200))}`);
    }
  }
}

console.log(
  `${files.length} files: ${counts.parsed} parsed, ${counts.refused} refused by name, ${counts.failed} failed`,
);
console.log(`${functions.size} functions used: ${[...functions].sort().join(" ")}`);
process.exitCode = counts.failed > 0 || counts.parsed === 0 ? 1 : 0;
