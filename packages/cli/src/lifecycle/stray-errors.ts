import type { Spider } from "@crawl/core";

/** Catches what escapes a spider's callbacks, so that the outputs are still closed whole. */
export async function guardAgainstStrayErrors<Result>(
  spider: Spider,
  run: () => Promise<Result>,
): Promise<Result> {
  const onRejection = (err: unknown): void => {
    spider.stats.spiderErrorsCount++;
    spider.log.error({ err }, "A promise that nothing awaits was rejected. Is an await missing?");
  };
  const onException = (error: unknown): void => spider.stop(error);

  process.on("unhandledRejection", onRejection);
  process.on("uncaughtException", onException);
  try {
    return await run();
  } finally {
    process.off("uncaughtException", onException);
  }
}
