import type { CrawlResult, RunOptions } from "@crawl/core";
import { openCrawl, shellsHint } from "@crawl/engine/internal";
import type { Command } from "commander";
import { collect } from "../flags/pairs.js";
import { parseCount } from "../flags/count.js";
import { parsePort } from "../flags/port.js";
import { addSpiderFlags, type SpiderFlags } from "../flags/spider-flags.js";
import { ENDINGS, flush, outcomeOf } from "../lifecycle/exit.js";
import { limitHeapGrowth } from "../lifecycle/heap-growth.js";
import { type Interrupts, watchInterrupts } from "../lifecycle/interrupts.js";
import { guardAgainstStrayErrors } from "../lifecycle/stray-errors.js";
import { type LoadedSpider, loadSpider } from "../loader/load-spider.js";
import { isProject } from "../loader/spider-files.js";
import { showProgress } from "../progress/show-progress.js";
import { describeError } from "../terminal/describe-error.js";
import { itemStream } from "../terminal/item-stream.js";
import { stderrLog } from "../terminal/log-lines.js";
import { print, printError, printWarning } from "../terminal/messages.js";
import { formatStats } from "../terminal/stats-table.js";

export type RunFlags = SpiderFlags & Omit<RunOptions, "settings" | "args" | "signal">;

const EXAMPLES = `
Examples:
  crawl run spider.ts -o items.jsonl
  crawl run spider.ts -O items.csv -s downloadDelay=2 -a category=books
  crawl run spider.ts -o items.jsonl --state job --recrawl
  crawl run spider.ts -o shop.sqlite#books -o postgres://user@host/shop#books
  crawl run spiders/ --parallel 8 -O 'out/{name}.jsonl' --state 'state/{name}' --recrawl

Exit codes:
  0  finished, or reached a cap
  1  failed
  2  bad usage, settings or spider file
  3  the run missed what the spider expects: too much lost, too few items
  129, 130, 143  stopped by a signal`;

export function addRunCommand(program: Command): void {
  const command = program
    .command("run")
    .description("run a spider or a project of them, and print the stats")
    .argument("<paths...>", "a .ts or .js file that exports a Spider, several, or a folder")
    .option("--parallel <n>", "how many of the spiders run at a time", parseCount, 4);
  addRunFlags(addSpiderFlags(command))
    .addHelpText("after", EXAMPLES)
    .action(async (paths: [string, ...string[]], flags: RunFlags & { parallel: number }) => {
      process.exitCode = await run(paths, flags);
    });
}

async function run(
  paths: [string, ...string[]],
  { set, arg, parallel, ...options }: RunFlags & { parallel: number },
): Promise<number> {
  const [file] = paths;
  if (!isProject(paths)) return runSpider(await loadSpider(file, { set, arg }), options, file);
  const { runProject } = await import("../project/run-project.js");
  return runProject({ paths, flags: { set, arg }, options, parallel });
}

export function addRunFlags(command: Command): Command {
  return command
    .option("--urls <file>", "read the start URLs from a list, or - for stdin")
    .optionsGroup(
      "Items (.jsonl, .json, .csv, .xml, each with .gz; .sqlite, postgres://; default: stdout):",
    )
    .option("-o, --output <file>", "add to a file or table, or - for stdout (repeatable)", collect)
    .option(
      "-O, --overwrite <file>",
      "replace one, keeping the last good one (repeatable)",
      collect,
    )
    .optionsGroup("Saved and shared jobs:")
    .option("--state <dir>", "save the job here, and resume it if it is unfinished")
    .option("--recrawl", "if the job is finished, begin a new pass")
    .option("--retry-failed", "run only the job's failed requests")
    .option("--changes <file>", "append what was added, changed and removed since the last pass")
    .option("--cache <dir>", "keep responses here, and replay them")
    .option("--redis <url>", "share the whole job with other workers")
    .option("--job <name>", "the job's name on Redis (default: the spider's)")
    .option("--shared-limits <url>", "share only the limits, through Redis")
    .optionsGroup("Watching:")
    .option("--stats <file>", "write the stats as JSON")
    .option("--failures <file>", "write the failed requests as JSON Lines")
    .option("--report <file>", "write a report as HTML")
    .option("--metrics <port>", "serve Prometheus metrics on loopback", parsePort)
    .option("--log-level <level>", "trace, debug, info (default), warn, error or silent")
    .option("--log-file <file>", "log to a file instead of stderr");
}

/** Runs a spider whose code is in `file`, prints its stats, and gives the exit code. */
export async function runSpider(
  { spider, settings, args }: LoadedSpider,
  options: Omit<RunFlags, keyof SpiderFlags>,
  file: string,
): Promise<number> {
  const interrupts = watchInterrupts(Boolean(options.state ?? options.redis));
  const crawl = await openCrawl(
    spider,
    { ...options, settings, signal: interrupts.signal },
    {
      itemsTo: itemStream(),
      logTo: stderrLog,
      timeUp: interrupts.timeUp,
      spiderFile: file,
      printsVerdict: true,
    },
  );
  if (crawl.context.job.saved) limitHeapGrowth();
  const stopProgress = showProgress(crawl, options);
  const result = await guardAgainstStrayErrors(spider, () => crawl.run()).finally(stopProgress);

  const ending = crawl.alreadyFinished ? "was already finished" : ENDINGS[result.reason];
  print(`\n${formatStats(`${spider.name} ${ending}`, result.stats)}`);
  const hint = shellsHint(crawl.context.stats);
  if (hint) printWarning(hint);
  // A crawl that was cut short may not have reached the code that reads its `-a` arguments.
  if (result.reason !== "stopped" && !crawl.alreadyFinished) args.warnings().forEach(printWarning);
  return conclude(result, interrupts);
}

async function conclude(result: CrawlResult, interrupts: Interrupts): Promise<number> {
  await flush(process.stdout);
  const { exitCode, stdoutError } = interrupts;
  if (stdoutError && result.reason !== "failed")
    throw new Error(`Cannot write the items to standard output: ${stdoutError.message}`);
  if (exitCode !== undefined && result.reason !== "failed") return exitCode;
  const { code, problems } = outcomeOf(result);
  for (const problem of problems) printError(describeError(problem));
  return code;
}
