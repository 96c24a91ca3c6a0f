import { advise } from "../advice.js";
import type { Path } from "../mistake.js";
import type { CopyStep } from "../schema/steps.js";
import { isTablePattern, type TableEntry, writtenEntries } from "../schema/tables.js";
import { DATABASES, FILES } from "./connections.js";
import type { Inspection, Rule } from "./rule.js";
import { checkIncrement } from "./steps.js";

function checkEach({ config, report }: Inspection, { from, to }: CopyStep, at: Path, several: boolean): void {
  const type = config.connections.get(to.connection)?.type;
  if (type && FILES.includes(type) && !to.path)
    report(
      [...at, "to"],
      `A ${type} connection needs "path" here, such as "@{item().name}/@{item().fileName}.parquet".`,
    );
  else if (type && DATABASES.includes(type) && to.path)
    report([...at, "to", "path"], `Does not apply to a ${type} connection.`);
  else if (to.path && several && !/item\s*\(/i.test(to.path))
    report([...at, "to", "path"], "Every table would be written to this one file. Put @{item().name} in the path.");
  else if (type && DATABASES.includes(type) && from.connection === to.connection && !to.table)
    report([...at, "to"], 'Each table would be copied onto itself. Add "table", such as "copy_@{item().table}".');
}

function checkEntry(inspection: Inspection, each: CopyStep, entry: TableEntry, at: Path): void {
  const { config, report, namesAt } = inspection;
  const from = { ...each.from, connection: entry.connection ?? each.from.connection };
  const declared = namesAt(["connections"]);
  if (entry.connection && !declared.includes(entry.connection))
    report(
      [...at, "connection"],
      `There is no connection "${entry.connection}". ${advise(entry.connection, declared)}`,
    );
  const type = config.connections.get(from.connection)?.type;
  if (type && isTablePattern(entry) && !DATABASES.includes(type))
    report(at, "Only a database's tables can be matched by a pattern. List them by name.");
  if (entry.enabled === false) return;
  const to = { ...each.to, ...entry.to, key: entry.key ?? each.to.key };
  const { watermark = each.watermark, start } = entry;
  const lookback = entry.lookback ?? (watermark ? each.lookback : undefined);
  checkIncrement(inspection, { needs: [], from, to, watermark, start, lookback }, at);
}

export const tableLists: Rule = (inspection) => {
  const { config, report, namesAt } = inspection;
  for (const { name, each, tables, steps } of config.pipelines.values()) {
    const at = ["pipelines", name];
    const keys = namesAt(at);
    if (tables && !keys.includes("each")) report([...at, "tables"], 'Add "each", which says how a table is copied.');
    if (each && !keys.includes("tables")) report([...at, "each"], 'Add "tables", which lists the tables to copy.');
    if (!each || !tables) continue;
    const entries = writtenEntries(tables);
    if (entries?.length === 0) report([...at, "tables"], "The list is empty. Add a table or a pattern.");
    checkEach(inspection, each, [...at, "each"], entries?.length !== 1 || entries.some(isTablePattern));
    const names = new Set(Object.keys(steps));
    for (const [index, entry] of entries?.entries() ?? []) {
      const place = [...at, "tables", index];
      if (names.has(entry.name))
        report(
          place,
          `There is another table or step "${entry.name}". Give this one another "name", and put its table in "table".`,
        );
      names.add(entry.name);
      checkEntry(inspection, each, entry, place);
    }
  }
};
