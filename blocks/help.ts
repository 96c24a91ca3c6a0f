import type { Doc } from "./doc.js";
import { note } from "./format.js";
import type { Text } from "./text/en/index.js";
import type { Voice } from "./voice.js";

export type CommandName = keyof Text["help"]["commands"];

export function presentHelp(
  commands: readonly { readonly name: CommandName; readonly usage: string }[],
  voice: Voice,
): Doc {
  const { help } = voice.text;
  const items = commands.map(({ name, usage }) => [
    { code: `${voice.command} ${name} ${usage}`.trim() },
    ` ${help.commands[name]}`,
  ]);
  return {
    summary: help.title,
    parts: [
      { kind: "text", lines: [[{ bold: help.title }]] },
      { kind: "list", items, maxItems: items.length },
      ...note(help.windows),
    ],
  };
}
