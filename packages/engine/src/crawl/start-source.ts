import { type RunOptions, SetupError, type Spider } from "@crawl/core";
import type { Logger } from "pino";

/** Gives the start requests, unchecked. It is called once `onStart` has completed. */
export type StartSource = () => unknown;

const NO_PARSE =
  "The spider has no parse(). Add one: async *parse(response) { yield { url: response.url }; }";

/** Throws a `SetupError` if it is plain already that the crawl has nowhere to begin. */
export async function chooseStartSource(
  spider: Spider,
  { urls, retryFailed }: RunOptions,
  log: Logger,
): Promise<StartSource> {
  if (retryFailed) return () => [];
  if (urls !== undefined) return listSource(spider, urls, log);
  if (spider.startRequests) return () => spider.startRequests!();
  if (!spider.startUrls?.length && !spider.onStart) {
    throw new SetupError(
      'The spider has no start URLs. Set startUrls = ["https://…"], write startRequests(), or give --urls FILE.',
    );
  }
  if (spider.startUrls?.length && !spider.parse) throw new SetupError(NO_PARSE);
  return () => spider.startUrls ?? [];
}

async function listSource(spider: Spider, file: string, log: Logger): Promise<StartSource> {
  const { openUrlList, peekUrlList } = await import("../url-list/read-url-list.js");
  const name = file === "-" ? "standard input" : file;
  const first = await peekUrlList(file);
  if (first && !first.callback && !spider.parse) throw new SetupError(NO_PARSE);
  return () =>
    openUrlList(file, (line, problem) =>
      log.warn({ line }, `Line ${line} of ${name} is left out: ${problem}`),
    );
}
