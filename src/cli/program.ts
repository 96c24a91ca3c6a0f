import { createRequire } from "node:module";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { presentProblem } from "../../blocks/notice.js";
import { help } from "../../blocks/text/en/help.js";
import type { VolumeSettings } from "../checks/volume.js";
import { COMMANDS } from "../commands/all.js";
import { ConfigError } from "../config/mistake.js";
import { applyProxy } from "../config/proxy.js";
import { problemOf } from "../model/problem.js";
import { redact } from "../model/redact.js";
import { type DispatchOptions, dispatch } from "./dispatch.js";
import type { ExportOptions } from "./export.js";
import type { ImportOptions } from "./import.js";
import { EXIT, type ExitCode, type GlobalOptions, Shell } from "./shell.js";

/** Makes a commander action from a function of the shell, the command's own options and its arguments. */
type Act = <Options>(
  run: (shell: Shell, options: Options, args: string[]) => Promise<ExitCode>,
) => (this: Command) => Promise<void>;

/** The same words as after the slash command. The dispatcher reads them, so their options pass through. */
function addSharedCommands(program: Command, act: Act): void {
  for (const { name, usage } of COMMANDS.filter((command) => command.name !== "help")) {
    const command = program
      .command(name)
      .description(help.commands[name])
      .usage(usage)
      .allowUnknownOption()
      .allowExcessArguments();
    command
      .option("--json", "print one JSON document")
      .option("-y, --yes", "do not ask")
      .option("--dry-run", "only show the plan");
    command.action(act((shell, options: DispatchOptions, args) => dispatch(shell, [name, ...args], options)));
  }
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError("Write a whole number, such as 20.");
  return Number(text);
}

/** Each is loaded only when it is used. */
function addShellCommands(program: Command, act: Act): void {
  program
    .command("init")
    .description("Writes a commented configuration and sample data that run with no cloud account.")
    .option("-y, --yes", "do not ask")
    .action(act(async (shell, options: { yes?: boolean }) => (await import("./init.js")).init(shell, options)));
  program
    .command("serve")
    .description("Runs the schedules, watches the factories and answers Slack.")
    .action(act(async (shell) => (await import("./serve.js")).serveUntilStopped(shell)));
  program
    .command("peek")
    .description("Shows a copy's first rows as its sink would get them. Writes nothing.")
    .usage("<pipeline> [window] [name=value...] [--step S] [--limit N] [--json]")
    .allowUnknownOption()
    .allowExcessArguments()
    .action(act(async (shell, _options, args) => (await import("./peek.js")).peek(shell, args)));
  program
    .command("replay <file>")
    .description("Runs the volume check over a CSV of series,window_start,count and prints each window's flag.")
    .addOption(new Option("--sensitivity <level>", "how readily to flag").choices(["low", "normal", "high"]))
    .option("--timezone <zone>", "the zone of weekdays, hours and dates without an offset")
    .option("--holidays <calendar>", "the country whose public holidays excuse a change")
    .option("--min-rows <rows>", "the least volume worth judging", wholeNumber)
    .action(
      act(async (_shell, settings: VolumeSettings, [file = ""]) => {
        await (await import("./replay.js")).replay(file, settings, process.stdout);
        return EXIT.ok;
      }),
    );
  program
    .command("import <folder>")
    .description("Converts the pipelines of a Data Factory git export or ARM template into a configuration file.")
    .requiredOption("--out <file>", "the file to write, which must not exist")
    .option("--only <pattern>", "the pipelines to convert, such as Daily*")
    .option("--json", "print one JSON document")
    .action(
      act(async (shell, options: ImportOptions, [path = ""]) =>
        (await import("./import.js")).importFrom(shell, path, options),
      ),
    );
  program
    .command("backup <file>")
    .description("Copies a SQLite state to a new file, even while Rowcall runs.")
    .action(act(async (shell, _options, [path = ""]) => (await import("./backup.js")).backup(shell, path)));
  program
    .command("export <pipeline>")
    .description("Writes a native pipeline as Data Factory definitions, or deploys them with the trigger stopped.")
    .option("--out <folder>", "the folder to write, in Data Factory's git layout")
    .option("--deploy <factory>", "the entry of `factories` to create them in")
    .option("--key-vault <url>", "the Key Vault that holds passwords and tokens")
    .option("-y, --yes", "do not ask")
    .option("--dry-run", "only show the plan")
    .action(
      act(async (shell, options: ExportOptions, [name = ""]) =>
        (await import("./export.js")).exportTo(shell, name, options),
      ),
    );
  program
    .command("validate")
    .description("Checks the configuration and lists every mistake.")
    .action(act(async (shell) => (await import("./validate.js")).validate(shell)));
  program
    .command("doctor")
    .description("Tests every connection, Slack scope, channel and Azure permission, and says how to fix what fails.")
    .option("--json", "print one JSON document")
    .action(act(async (shell, options: { json?: boolean }) => (await import("./doctor.js")).doctor(shell, options)));
}

function report(error: unknown, shell: Shell): ExitCode {
  if (error instanceof ConfigError) process.stderr.write(`${error.message}\n`);
  else shell.print(presentProblem(redact(problemOf(error), shell.config?.secrets ?? []), shell.voice), process.stderr);
  return EXIT.usage;
}

export async function runCli(argv: readonly string[]): Promise<ExitCode> {
  let code: ExitCode = EXIT.ok;
  const program = new Command("rowcall")
    .description("Tells you whether each window's data really arrived, and repairs what is missing.")
    .version(createRequire(import.meta.url)("#package").version)
    .option("-c, --config <file>", "the configuration file", "rowcall.yml")
    .option("-e, --env <name>", "the entry of `environments` to merge in")
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .addHelpText("after", `\n${help.windows}`)
    .exitOverride();
  const act: Act = (run) =>
    async function action() {
      const shell = new Shell(program.opts<GlobalOptions>());
      code = await applyProxy()
        .then(() => run(shell, this.opts() as never, this.args))
        .catch((error: unknown) => report(error, shell));
    };
  addSharedCommands(program, act);
  addShellCommands(program, act);
  try {
    await program.parseAsync(argv, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.ok : EXIT.usage;
  }
  return code;
}
