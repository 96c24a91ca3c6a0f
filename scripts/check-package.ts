import { existsSync, readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";

// Given an installed copy of the package, and the address at which it serves its preview.
const [folder = "", url = ""] = process.argv.slice(2);

const IMPORT =
  /(?:^(?:import|export)\b[^;"]*? from |^import |\bimport\(|\brequire(?:\.resolve)?\(|meta\.url\)\()["`]([^."`#][^"`]*)["`]/gm;
const STAND_INS = ["azurite", "@vercel/cosmosdb-server", "@zeit/cosmosdb-query"];

const packageOf = (specifier: string): string => specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

function mistakesInFiles(): string[] {
  const files = readdirSync(join(folder, "dist"), { recursive: true, encoding: "utf8" });
  const declared = Object.keys(JSON.parse(readFileSync(join(folder, "package.json"), "utf8")).dependencies);
  const imported = new Set(
    files
      .filter((file) => /^(src|blocks)\/.*\.js$/.test(file))
      .flatMap((file) => [...readFileSync(join(folder, "dist", file), "utf8").matchAll(IMPORT)])
      .map(([, specifier = ""]) => packageOf(specifier))
      .filter((name) => !isBuiltin(name)),
  );
  const strays = ["sandbox", "bench", "scripts", "test"].flatMap((name) => [name, `dist/${name}`]);
  return [
    ...strays.filter((path) => existsSync(join(folder, path))).map((path) => `${path} is shipped`),
    ...STAND_INS.filter((name) => existsSync(join(folder, "..", name))).map((name) => `${name} was installed`),
    ...[...imported].filter((name) => !declared.includes(name)).map((name) => `${name} is no dependency`),
    ...declared.filter((name) => !imported.has(name)).map((name) => `${name} is never imported`),
  ];
}

async function mistakesInPreview(): Promise<string[]> {
  const page = await (await fetch(url)).text();
  const assets = [...page.matchAll(/(?:src|href)="(\/?[\w/-]+\.(?:js|css))"/g)].map(([, path = ""]) => path);
  const mistakes = assets.length === 0 ? ["the preview's page loads no script"] : [];
  for (const path of [...assets, "/healthz", "/metrics"]) {
    const { ok, status } = await fetch(new URL(path, url));
    if (!ok) mistakes.push(`${path} answers ${status}`);
  }
  return mistakes;
}

const mistakes = [...mistakesInFiles(), ...(await mistakesInPreview())];
for (const mistake of mistakes) console.error(`Package: ${mistake}.`);
process.exit(mistakes.length > 0 ? 1 : 0);
