import { createRequire } from "node:module";
import { IANAZone } from "luxon";

type WindowsIana = typeof import("windows-iana");

let ianaByWindowsName: ReadonlyMap<string, string | undefined> | undefined;

function loadWindowsNames(): ReadonlyMap<string, string | undefined> {
  // Loaded on first use: few configurations convert zones, and every command parses expressions.
  const { WINDOWS_TO_IANA_MAP } = createRequire(import.meta.url)("windows-iana") as WindowsIana;
  const worldwide = WINDOWS_TO_IANA_MAP.filter(({ territory }) => territory === "001");
  return new Map(worldwide.map(({ windowsName, iana }) => [windowsName.toLowerCase(), iana[0]]));
}

/** The IANA name for a Windows name (`Tokyo Standard Time`) or an IANA one; undefined for neither. */
export function ianaZone(name: string): string | undefined {
  ianaByWindowsName ??= loadWindowsNames();
  return ianaByWindowsName.get(name.toLowerCase()) ?? (IANAZone.create(name).isValid ? name : undefined);
}

/** The Windows name for an IANA one, which is what Data Factory takes. */
export function windowsZone(name: string): string | undefined {
  const { findWindows } = createRequire(import.meta.url)("windows-iana") as WindowsIana;
  return name.includes("/") ? findWindows(name)[0] : undefined;
}
