import { EventEmitter, on, setMaxListeners } from "node:events";
import type { CrawlResult, RunOptions, Spider } from "@crawl/core";
import { raceSignal } from "race-signal";
import { Stopped } from "../lib/ending.js";
import { type Extras, openCrawl } from "./open-crawl.js";

export async function start<Item>(
  spider: Spider<Item>,
  options?: RunOptions,
  extras?: Extras,
): Promise<CrawlResult<Item>> {
  const crawl = await openCrawl(spider, options, extras);
  const { ending, log, secrets } = crawl.context;
  // A caller who reads only the items would otherwise never hear why they are few.
  void ending.decided.then(
    () => ending.error && log.error({ err: ending.error }, secrets.mask(ending.error.message)),
  );
  return crawl.run();
}

/** Each callback waits until the loop has dealt with its item, which is all the backpressure needed. */
export async function* stream<Item>(
  spider: Spider<Item>,
  options?: RunOptions,
  extras?: Extras,
): AsyncGenerator<Item, void> {
  const offers = new EventEmitter();
  const arrivals = on(offers, "item", { close: ["end"] });
  const left = new AbortController();
  setMaxListeners(0, left.signal);
  const consumer = (item: object): Promise<void> =>
    raceSignal(new Promise<void>((take) => offers.emit("item", item, take)), left.signal);

  const crawl = await openCrawl(spider, options, { ...extras, consumer });
  const ended = crawl.run().finally(() => offers.emit("end"));
  try {
    for await (const [item, take] of arrivals) {
      try {
        yield item;
      } finally {
        take();
      }
    }
    const { error } = await ended;
    if (error) throw error;
  } finally {
    crawl.context.ending.abort("stopped");
    left.abort(new Stopped());
    await ended;
  }
}
