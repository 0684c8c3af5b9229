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
  // With nothing left to wait for, Node would exit in silence.
  const onIdle = (): void => spider.stop(new Error(NEVER_SETTLES));

  process.on("unhandledRejection", onRejection);
  process.on("uncaughtException", onException);
  process.on("beforeExit", onIdle);
  try {
    return await run();
  } finally {
    process.off("uncaughtException", onException);
    process.off("beforeExit", onIdle);
  }
}

const NEVER_SETTLES = "The spider awaits a promise that nothing can settle any more.";
