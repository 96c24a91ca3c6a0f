import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
let codesBySpelling: Map<string, string> | undefined;

/** The ISO alpha-2 code for an alpha-2 code, an alpha-3 code, or an English or Japanese name. */
export function countryOf(value: string): string | undefined {
  codesBySpelling ??= indexSpellings();
  return codesBySpelling.get(simplified(value));
}

/** The flag emoji of the country that a value stands for. */
export function flagOf(value: string): string | undefined {
  const regionalIndicator = (letter: string): string => String.fromCodePoint(0x1f1a5 + letter.charCodeAt(0));
  return countryOf(value)?.replace(/./g, regionalIndicator);
}

function simplified(spelling: string): string {
  return spelling
    .normalize("NFKD")
    .toLowerCase()
    .replaceAll("&", "and")
    .replace(/[\s_.,'’()・\-\u0300-\u036f]/gu, "");
}

function indexSpellings(): Map<string, string> {
  const codes = require("i18n-iso-countries/codes.json") as [alpha2: string, alpha3: string][];
  const index = new Map<string, string>();
  for (const locale of ["en", "ja"]) {
    const { countries } = require(`i18n-iso-countries/langs/${locale}.json`) as {
      countries: Record<string, string | string[]>;
    };
    const everyday = new Intl.DisplayNames(locale, { type: "region" });
    for (const [alpha2, alpha3] of codes) {
      for (const spelling of [alpha2, alpha3, everyday.of(alpha2) ?? [], countries[alpha2] ?? []].flat()) {
        index.set(simplified(spelling), alpha2);
      }
    }
  }
  return index;
}
