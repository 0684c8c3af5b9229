import { createRequire } from "node:module";
import { SetupError } from "@crawl/core";
import { Command, CommanderError } from "commander";
import { addListCommand } from "./commands/list.js";
import { addNewCommand } from "./commands/new.js";
import { addParseCommand } from "./commands/parse.js";
import { addReadCommand } from "./commands/read.js";
import { addRemoveCommand } from "./commands/remove.js";
import { addRunCommand } from "./commands/run.js";
import { addShellCommand } from "./commands/shell.js";
import { addStatusCommand } from "./commands/status.js";
import { ExitCode, exitOnceFlushed } from "./lifecycle/exit.js";
import { describeError } from "./terminal/describe-error.js";
import { printError } from "./terminal/messages.js";

const program = new Command("crawl")
  .description("Run spiders that keep to every site's limits.")
  .version(createRequire(import.meta.url)("../package.json").version)
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride();

addRunCommand(program);
addListCommand(program);
addReadCommand(program);
addStatusCommand(program);
addRemoveCommand(program);
addNewCommand(program);
addShellCommand(program);
addParseCommand(program);

// A closed pipe must not crash the process. `crawl run` has its own listener, which stops the crawl.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = report(error);
}
await exitOnceFlushed();

function report(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError)
    return error.exitCode === 0 ? ExitCode.ok : ExitCode.badUsage;
  printError(describeError(error));
  return error instanceof SetupError ? ExitCode.badUsage : ExitCode.failed;
}
