import { createInterface } from "node:readline/promises";
import { fail } from "../model/problem.js";

export async function askYesOrNo(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) fail("confirmation-needed", {});
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    // Ctrl-C and Ctrl-D reject, and mean no.
    const answer = await terminal.question(`${question} [y/N] `).catch(() => "");
    return /^(y|yes|はい)$/i.test(answer.normalize("NFKC").trim());
  } finally {
    terminal.close();
  }
}
