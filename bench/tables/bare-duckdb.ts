import { DuckDBInstance } from "@duckdb/node-api";

// With one path it prints a Parquet file's fingerprint. With two it converts, keeping text as text, as Rowcall does.
const [input, output] = process.argv.slice(2);
const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
const statement = output
  ? `copy (from read_csv('${input}', all_varchar = true)) to '${output}' (format parquet)`
  : `select count(*), sum(hash(t)) from read_parquet('${input}') t`;
console.log(String((await (await instance.connect()).runAndReadAll(statement)).getRows()));
