import type { SinkSettings, SourceSettings } from "./schema/copy.js";

const NAMES_THE_WINDOW = /\bwindow\s*\(|\bwindow(Start|End)|\btrigger(Outputs)?\s*\(|\bTriggerTime/i;

/** Whether a copy reads different rows for each window, rather than all of its source as it is now. */
export function isWindowed({ from, to }: { readonly from: SourceSettings; readonly to: SinkSettings }): boolean {
  const templates = [from.query, from.path, from.table, from.container];
  const namesWindow = (text = ""): boolean =>
    text.includes("@") && NAMES_THE_WINDOW.test(text.slice(text.indexOf("@")));
  return Boolean(from.windowBy ?? to.windowBy) || templates.some((text) => namesWindow(text));
}
