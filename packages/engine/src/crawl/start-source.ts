import { type RunOptions, SetupError, type Spider } from "@crawl/core";
import { checkFields, type HasFields, recordOf } from "@crawl/core/internal";

/** Gives the start requests, unchecked. It is called once `onStart` has completed. */
export type StartSource = () => unknown;

const NO_PARSE =
  "The spider has no parse(). Add one: async *parse(response) { yield { url: response.url }; }";

/**
 * Throws a `SetupError` if it is plain already that the crawl has nowhere to begin. Since `onStart`
 * may fill in the spider's fields, those of a spider that has one are checked after it.
 */
export async function chooseStartSource(
  spider: Spider,
  { urls, retryFailed }: RunOptions,
): Promise<StartSource> {
  if (retryFailed) return () => [];
  const isGivenUrls = urls !== undefined;
  if (!spider.onStart) checkSpider(spider, isGivenUrls);
  else if (!isGivenUrls) checkParse(spider);
  const list = isGivenUrls ? await listSource(spider, urls) : undefined;
  return () => {
    if (spider.onStart) checkSpider(spider, isGivenUrls);
    if (list) return list();
    return spider.startRequests ? spider.startRequests() : (spider.startUrls ?? []);
  };
}

/** What `chooseStartSource` would refuse, with or without `--urls`. */
export function checkStarts(spider: Spider & HasFields): void {
  const hasOwn = Boolean(spider.startRequests ?? spider.startUrls?.length);
  if (!spider.onStart) spider[checkFields]?.(!hasOwn);
  checkParse(spider);
}

function checkSpider(spider: Spider & HasFields, isGivenUrls: boolean): void {
  spider[checkFields]?.(isGivenUrls);
  if (isGivenUrls || spider.startRequests) return;
  checkParse(spider);
  if (spider.startUrls?.length) return;
  // A spider may do all its work in `onStart`, by `this.fetch`.
  if (spider.onStart && spider.stats.requestsCount + spider.stats.cacheHits > 0) return;
  throw new SetupError(
    'The spider has no start URLs. Set startUrls = ["https://…"], write startRequests(), or give --urls FILE.',
  );
}

function checkParse({ startRequests, startUrls, parse }: Spider): void {
  if (!startRequests && startUrls?.length && !parse) throw new SetupError(NO_PARSE);
}

async function listSource(spider: Spider, file: string): Promise<() => unknown> {
  const { openUrlList, peekUrlList } = await import("../url-list/read-url-list.js");
  const first = await peekUrlList(file);
  if (first && !first.callback && !recordOf(first).saveTo && !spider.parse)
    throw new SetupError(NO_PARSE);
  return () => openUrlList(file);
}
