import type { Context } from "./context.js";
import { Stopped } from "./ending.js";

/** Runs one of the spider's closing steps. An error fails the crawl, and the other steps go on. */
export async function runClosing(
  context: Context,
  name: string,
  step: () => unknown,
): Promise<void> {
  const { ending, log, stats } = context;
  try {
    await step();
  } catch (error) {
    if (!(error instanceof Stopped)) return ending.fail(error);
    stats.totals.spiderErrorsCount++;
    log.error(
      `${name} was cut short: this.fetch() sends nothing once a crawl has ended as ` +
        `"${ending.reason}". For a last call, use the global fetch().`,
    );
  }
}
