import type { CrawlResult, RunOptions, Spider } from "@crawl/core";
import { deferred, type Deferred } from "../lib/deferred.js";
import { Stopped } from "../lib/ending.js";
import { type Extras, openCrawl } from "./open-crawl.js";

export async function start<Item>(
  spider: Spider<Item>,
  options?: RunOptions,
  extras?: Extras,
): Promise<CrawlResult<Item>> {
  const crawl = await openCrawl(spider, options, extras);
  const { ending, log } = crawl.context;
  // A caller who reads only the items would otherwise never hear why they are few.
  void ending.decided.then(
    () => ending.error && log.error({ err: ending.error }, ending.error.message),
  );
  return crawl.run();
}

/** Each callback waits until the loop has dealt with its item, which is all the backpressure needed. */
export async function* stream<Item>(
  spider: Spider<Item>,
  options?: RunOptions,
  extras?: Extras,
): AsyncGenerator<Item, void> {
  const offers: { item: object; taken: Deferred }[] = [];
  let arrival = deferred();
  let hasLeft = false;
  let hasEnded = false;
  const consumer = (item: object): Promise<void> => {
    if (hasLeft) throw new Stopped();
    const taken = deferred();
    offers.push({ item, taken });
    arrival.resolve();
    return taken.promise;
  };

  const crawl = await openCrawl(spider, options, { ...extras, consumer });
  const ended = crawl.run().finally(() => {
    hasEnded = true;
    arrival.resolve();
  });
  try {
    while (offers.length > 0 || !hasEnded) {
      const offer = offers.shift();
      try {
        if (offer) yield offer.item as Item;
        else await (arrival = deferred()).promise;
      } finally {
        offer?.taken.resolve();
      }
    }
    const { error } = await ended;
    if (error) throw error;
  } finally {
    hasLeft = true;
    crawl.context.ending.abort("stopped");
    for (const { taken } of offers) taken.reject(new Stopped());
    await ended;
  }
}
