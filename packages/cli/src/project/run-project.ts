import { type RunOptions, SetupError } from "@crawl/core";
import { checkOptions, loadProjectMetrics, openLog } from "@crawl/engine/internal";
import { checkPathsFor } from "../flags/paths.js";
import type { SpiderFlags } from "../flags/spider-flags.js";
import { ExitCode, flush } from "../lifecycle/exit.js";
import { limitHeapGrowth } from "../lifecycle/heap-growth.js";
import { watchInterrupts } from "../lifecycle/interrupts.js";
import { type Findings, findSpiders } from "../loader/find-spiders.js";
import { projectView } from "../progress/project-view.js";
import { hasLiveView, showAtFoot } from "../progress/show-progress.js";
import { projectLog } from "../terminal/log-lines.js";
import { printError } from "../terminal/messages.js";
import { counted } from "../terminal/units.js";
import { refusal, worstExitCode } from "./outcome.js";
import { Runner } from "./runner.js";
import { printSummary } from "./summary.js";
import { Survey } from "./survey.js";
import { Turns } from "./turns.js";

export interface ProjectCommand {
  paths: readonly string[];
  flags: SpiderFlags;
  options: RunOptions;
  parallel: number;
}

/** Runs all the spiders in these files and folders, prints a table of them, and gives the exit code. */
export async function runProject(command: ProjectCommand): Promise<number> {
  const { paths, flags, options, parallel } = command;
  checkOptions(options);
  const { logger: log } = openLog({ logLevel: options.logLevel }, projectLog);
  // Whoever gives --log-file wants no chatter on standard error.
  if (options.logFile && log.isLevelEnabled("info")) log.level = "warn";
  const { state, recrawl } = options;
  const turns = state ? await Turns.open(paths, state, { ...flags, recrawl }) : undefined;
  const { spiders, unloadable } = await findAndCheck(command);
  const unloaded = unloadable.map(({ name, file, problem }) =>
    refusal(name ?? file, problem, "cannot be loaded"),
  );

  const total = spiders.length + unloaded.length;
  const metrics =
    options.metrics === undefined
      ? undefined
      : await (await loadProjectMetrics()).ProjectMetrics.open(options.metrics, total, log);
  const interrupts = watchInterrupts(Boolean(state ?? options.redis));
  limitHeapGrowth();
  const runner = new Runner({ flags, options, interrupts, log, turns, metrics });
  for (const outcome of unloaded) runner.record(outcome);

  const atOnce = Math.min(parallel, spiders.length);
  log.info(`Running ${counted(spiders.length, "spider")}, ${atOnce} at a time.`);
  const carriedOn = spiders.filter(({ name }) => recrawl && turns?.isTaken(name)).length;
  if (carriedOn > 0)
    log.info(`Carrying on a run that was cut short. Spiders that get no new pass: ${carriedOn}.`);
  const stopView = hasLiveView(options) ? showLiveView(runner, total) : undefined;
  await runner.runAll(spiders, parallel).finally(stopView);

  await flush(process.stdout);
  printSummary(runner.outcomes);
  const { exitCode, stdoutError } = interrupts;
  if (stdoutError) printError(`Cannot write the items to standard output: ${stdoutError.message}`);
  return exitCode ?? (stdoutError ? ExitCode.failed : worstExitCode(runner.outcomes));
}

/** Throws a `SetupError` for a fault of the command as a whole, before any spider has begun. */
async function findAndCheck({ paths, flags, options }: ProjectCommand): Promise<Findings> {
  if (options.urls === "-")
    throw new SetupError("A project cannot read standard input. Write --urls 'urls/{name}.txt'.");
  const survey = new Survey();
  const findings = await findSpiders(paths, flags, survey.describe).finally(() => survey.close());
  const { spiders, unloadable } = findings;
  // Such as a bad -s, or a bad config.
  const [problem, ...others] = new Set(unloadable.map((each) => each.problem));
  if (spiders.length === 0 && others.length === 0) throw new SetupError(problem!);
  const names = [...spiders, ...unloadable].map(({ name, file }) => name ?? file);
  checkPathsFor(names, options);
  return findings;
}

function showLiveView({ running, outcomes }: Runner, total: number): () => void {
  const startedAtMs = performance.now();
  return showAtFoot((columns, rows) => {
    const elapsedMs = performance.now() - startedAtMs;
    return projectView({ total, elapsedMs, running: [...running], ended: outcomes }, columns, rows);
  });
}
