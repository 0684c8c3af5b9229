import { RequestError, type Spider, type SpiderSettings } from "@crawl/core";
import { openCrawl } from "@crawl/engine/internal";
import { ExitCode } from "../lifecycle/exit.js";
import { guardAgainstStrayErrors } from "../lifecycle/stray-errors.js";
import { describeError } from "../terminal/describe-error.js";
import { formatLogLine } from "../terminal/log-lines.js";
import { print, printError, printNotice } from "../terminal/messages.js";

/** Someone is waiting at the terminal, so fail fast. No items are kept, so run no pipelines. */
const INTERACTIVE: SpiderSettings = {
  maxAttempts: 1,
  maxWait: 5,
  maxTime: Infinity,
  pipelines: [],
};

/**
 * Does `work` in place of the spider's crawl, between its `onStart` and `onClose`, so that
 * `spider.fetch` has its limits, middleware and cookies. Gives the exit code.
 */
export async function withEngine(
  spider: Spider,
  settings: SpiderSettings,
  work: () => Promise<void>,
): Promise<number> {
  spider.startRequests = () => work().then(() => []);
  const onStart = spider.onStart?.bind(spider);
  // It may add pipelines, which are not to be opened either.
  if (onStart) {
    spider.onStart = async () => {
      await onStart();
      spider.pipelines = [];
    };
  }
  const crawl = await openCrawl(
    spider,
    { settings: { ...INTERACTIVE, ...settings } },
    { logTo: { write: (line) => print(formatLogLine(line)) }, printsVerdict: true },
  );
  const { error } = await guardAgainstStrayErrors(spider, () => crawl.run());
  if (!error) return ExitCode.ok;

  // A request that failed or was skipped is already in the log.
  if (!(error instanceof RequestError)) printError(describeError(error));
  if (crawl.stats.skipped.robots) printNotice("If the site is yours, add -s obeyRobots=false.");
  return ExitCode.failed;
}
