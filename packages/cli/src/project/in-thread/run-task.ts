import { type CrawlResult, SetupError } from "@crawl/core";
import {
  type Crawl,
  linkOver,
  loadProjectMetrics,
  Monitor,
  openCrawl,
  patienceMs,
  shellsHint,
} from "@crawl/engine/internal";
import type { WatchedArgs } from "../../flags/args.js";
import { ENDINGS, ExitCode, flush, outcomeOf } from "../../lifecycle/exit.js";
import { guardAgainstStrayErrors } from "../../lifecycle/stray-errors.js";
import { loadSpider } from "../../loader/load-spider.js";
import { everyFrame, logProgress } from "../../progress/show-progress.js";
import { describeError } from "../../terminal/describe-error.js";
import type { SpiderTask } from "../messages.js";
import { failure, type Outcome, refusal } from "../outcome.js";
import { CommandLink } from "./command-link.js";
import { ExitTrap } from "./exit-trap.js";

/** Several to each of the command's looks at the pulse. */
const BEAT_MS = 250;

/** Runs one spider of a project, tells the command how it did, and ends the thread. */
export async function runTask(task: SpiderTask, beat: () => void): Promise<never> {
  const link = new CommandLink();
  const trap = new ExitTrap();
  const outcome = await run(task, link, trap, beat).catch((error) =>
    (error instanceof SetupError ? refusal : failure)(task.spider.name, describeError(error)),
  );
  for (const stream of [link.items, process.stdout, process.stderr]) await flush(stream);
  link.post({ type: "ended", outcome });
  return trap.endThread();
}

async function run(
  task: SpiderTask,
  link: CommandLink,
  trap: ExitTrap,
  beat: () => void,
): Promise<Outcome> {
  const { file, exportName } = task.spider;
  const { spider, settings, args } = await loadSpider(file, task.flags, exportName);
  setInterval(beat, BEAT_MS).unref();
  const metrics = task.hasMetrics ? await loadProjectMetrics() : undefined;
  const crawl = await openCrawl(
    spider,
    { ...task.options, settings, signal: link.stop.signal },
    {
      itemsTo: link.items,
      logTo: link.log,
      timeUp: link.timeUp.signal,
      spiderFile: file,
      printsVerdict: true,
      rewordMiss: (message) => adviceFor(task.spider, message),
      isInProject: true,
      hub: linkOver(task.hub),
    },
  );
  trap.crawl = crawl;
  link.post({
    type: "opened",
    patienceMs: patienceMs(crawl.context.settings),
    logFile: crawl.options.logFile,
  });

  const readFigures = metrics?.watchFigures(crawl.context);
  if (readFigures)
    link.onScrape = async () => link.post({ type: "figures", figures: await readFigures() });
  const stopProgress = reportProgress(crawl, task, link);
  const result = await guardAgainstStrayErrors(spider, () => crawl.run()).finally(stopProgress);
  // A timer that the spider has left behind cannot change a crawl that is over.
  process.on("uncaughtException", () => {});
  await link.onScrape();
  return judge(crawl, result, args, link.stop.signal.aborted);
}

function reportProgress(crawl: Crawl, { progress }: SpiderTask, link: CommandLink): () => void {
  if (progress !== "snapshots") return logProgress(crawl, progress === "words");
  const monitor = new Monitor(crawl.context);
  return everyFrame(
    () => monitor.snapshot(),
    (snapshot) => link.post({ type: "snapshot", snapshot }),
  );
}

function judge(
  { context, alreadyFinished, unwrittenItems }: Crawl,
  result: CrawlResult,
  args: WatchedArgs,
  wasToldToStop: boolean,
): Outcome {
  const { reason, stats } = result;
  const { code, problems } = outcomeOf(result);
  const exitCode = code === ExitCode.badUsage ? ExitCode.failed : code;
  const hint = shellsHint(context.stats);
  const wasCutShort = reason === "stopped" && wasToldToStop;
  return {
    name: context.settings.name,
    verdict: verdictOf(result, exitCode, alreadyFinished),
    exitCode,
    totals: {
      items: stats.itemsScraped - unwrittenItems,
      lost: stats.lostRequestsCount,
      requests: stats.requestsCount,
      seconds: stats.elapsedSeconds,
    },
    problems: problems.map((problem) => describeError(problem)),
    warnings: hint ? [hint] : [],
    unreadArgs: reason === "stopped" || alreadyFinished ? undefined : args.warnings(),
    wasCutShort,
  };
}

/** Added to the project's command, the `-s` that accepts a miss would lift every spider's check. */
function adviceFor({ file, exportName }: SpiderTask["spider"], problem: string): string {
  return problem.replace(/To accept that: -s (.*)$/, (_, setting) =>
    exportName === "default"
      ? `To accept that, run only ${file} with -s ${setting}`
      : `To accept that, set ${setting} in ${file}, in ${exportName}`,
  );
}

function verdictOf(
  { reason, missed }: CrawlResult,
  exitCode: number,
  wasFinished: boolean,
): string {
  if (exitCode === ExitCode.failed) return reason === "stalled" ? "stalled" : "failed";
  if (missed.length > 0) return `missed ${[...new Set(missed.map(({ name }) => name))].join(", ")}`;
  return wasFinished ? "already finished" : ENDINGS[reason];
}
