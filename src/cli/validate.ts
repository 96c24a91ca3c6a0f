import { presentSentence } from "../../blocks/notice.js";
import { EXIT, type ExitCode, type Shell } from "./shell.js";

export async function validate(shell: Shell): Promise<ExitCode> {
  const { pipelines, factories } = await shell.loadConfig();
  shell.print(
    presentSentence(shell.voice.text.cli.valid(shell.options.config, pipelines.size, Object.keys(factories).length)),
  );
  return EXIT.ok;
}
