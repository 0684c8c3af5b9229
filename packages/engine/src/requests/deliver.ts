import type { Consumer } from "../items/consumers.js";
import { encodeItem } from "../items/encode-item.js";
import { type ItemKey, keyOfItem } from "../items/item-key.js";
import type { OutputItem } from "../items/output.js";
import { Invalid, type Pipelines } from "../items/pipelines.js";
import type { Cap } from "../lib/cap.js";
import { Stopped } from "../lib/ending.js";
import type { Gate } from "../scheduler/gate.js";
import type { Uses } from "../store/run-parts.js";
import type { Changes } from "./changes/changes.js";
import type { Visit } from "./visit.js";

interface Parts extends Uses<"spider" | "settings" | "ending" | "stats" | "events"> {
  gate: Gate;
  pipelines: Pipelines;
  itemCap: Cap;
  consumer: Consumer | undefined;
  changes: Changes | undefined;
  hasOutput: boolean;
}

/** `maxItems` has no room for the item. */
export const CAPPED = Symbol("capped");

/** Gives the item as it was delivered, or nothing if a step dropped it. It throws what a step throws. */
export type Deliver = (
  visit: Visit,
  item: object,
) => Promise<object | Invalid | typeof CAPPED | undefined>;

/** The way of every item: the cap, the pipelines, its key, the consumer, and the request's transaction. */
export function deliverWith(parts: Parts): Deliver {
  const { spider, settings, ending, stats, events, gate, pipelines, itemCap, consumer } = parts;
  const { hasOutput, changes } = parts;

  /** Whether it is the first of this pass with its key. */
  async function isFirst(visit: Visit, json: string, key: ItemKey): Promise<boolean> {
    const isNew = await visit.transaction.claimKey(key.digest);
    await changes?.noteItem(visit, key, json, isNew);
    return isNew;
  }

  /** A promise is backpressure. */
  function handOver(
    { origin: { domain }, transaction }: Visit,
    value: object,
    item: OutputItem | undefined,
  ): Promise<unknown> | undefined {
    if (ending.isClosed) throw new Stopped();
    const consumed = consumer?.(value, () => item?.json ?? encodeItem(value));
    const written = transaction.addItem(hasOutput ? item : undefined, () => {
      stats.countItem(value);
      domain.tally.items++;
      gate.changed(domain);
      events.emit("item", value);
    });
    if (!consumed && !written) return undefined;
    return Promise.all([consumed, written]).catch((error) => {
      ending.fail(error);
      throw new Stopped();
    });
  }

  return async (visit, given) => {
    const { lease, activity } = visit;
    while (!itemCap.hasRoom && !itemCap.isSpent) await itemCap.settled();
    if (itemCap.isSpent) return CAPPED;

    let isKept = false;
    const reserving = itemCap.reserve();
    try {
      if (reserving && !(await reserving)) return CAPPED;
      activity.enter("pipeline");
      const item = await pipelines.process(given, lease.request.url);
      if (!item || item instanceof Invalid) return item;
      const key = settings.itemKey ? keyOfItem(item, settings.itemKey, spider) : undefined;
      // Now, since an item that cannot be encoded is its page's fault, and not the crawl's.
      const json = hasOutput || changes ? encodeItem(item) : "";
      activity.enter("output");
      if (key && !(await isFirst(visit, json, key)))
        return pipelines.drop(item, lease.request.url, "it is a duplicate, by itemKey");
      const handing = handOver(
        visit,
        item,
        json ? { value: item, json, key: key?.json } : undefined,
      );
      isKept = true;
      if (handing) await handing;
      return item;
    } catch (error) {
      if (!(error instanceof Stopped))
        pipelines.drop(given, lease.request.url, "it caused an error");
      throw error;
    } finally {
      itemCap.settle(isKept);
      if (itemCap.isSpent) ending.abort("maxItems");
      activity.enter("callback");
    }
  };
}
