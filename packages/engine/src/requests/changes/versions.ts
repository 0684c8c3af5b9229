import { type ItemNote, NOTES, type SightingNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import { versionOf } from "./compare.js";
import type { Doubts } from "./doubts.js";
import type { Change } from "./feed.js";
import type { Sightings } from "./sightings.js";

/** An item as a page gives it now. */
export interface Given {
  readonly page: string;
  readonly item: ItemNote;
  /** The same page's last sighting of it. */
  readonly before: SightingNote | undefined;
  /** No other page has given its key in this pass. */
  readonly isFirst: boolean;
  /** A fetch had failed by then. */
  readonly isDoubted: boolean;
}

/**
 * Decides which version of an item is reported. Pages may disagree, and come in any order, so each
 * is compared with what it gave before. What is not plain at once waits for the end of the pass.
 */
export class Versions {
  constructor(private readonly parts: Uses<"job" | "pass">) {}

  async note(sightings: Sightings, given: Given): Promise<Change | undefined> {
    const { job, pass } = this.parts;
    const { page, item, before, isFirst, isDoubted } = given;
    const last = await NOTES.item.read(job, sightings.digest);
    const version = versionOf(item.json);
    const reported = last && (last.json === item.json ? version : versionOf(last.json));
    const isPlain = isFirst && (!last || (before?.version === reported && !isDoubted));
    if (version !== reported && !isPlain) {
      const held = { item, isDoubted: isDoubted || undefined };
      sightings.set(page, { pass: pass.number, version: before?.version, ...held });
      return undefined;
    }
    sightings.set(page, { pass: pass.number, version });
    return version === reported ? undefined : report(sightings, item, last);
  }

  /** At the end of a pass, once the pages that have lost the item have been taken out. */
  async settle(sightings: Sightings, doubts: Doubts): Promise<Change | undefined> {
    const { byPage, notes, digest } = sightings;
    if (notes.size === 0 && ![...byPage.values()].some(({ item }) => item)) return undefined;
    const last = await NOTES.item.read(this.parts.job, digest);
    if (byPage.size === 0) return remove(sightings, last);

    const reported = last && versionOf(last.json);
    /** From a page that gave the reported version until now, and from any other. */
    let successor: ItemNote | undefined, news: ItemNote | undefined;
    for (const [page, { pass, version: before, item, isDoubted }] of byPage) {
      if (!item) continue;
      if (isDoubted && last && (await doubts.mayExplain(page, item, last))) {
        sightings.set(page, { pass, version: before });
        continue;
      }
      const version = versionOf(item.json);
      if (version === reported) sightings.set(page, { pass, version });
      else if (version !== before) {
        sightings.set(page, { pass, version, item });
        if (before === reported) successor ??= item;
        else news ??= item;
      }
    }
    const next = successor ?? (await this.#fromOtherPage(sightings, reported, news));
    return next && report(sightings, next, last);
  }

  /** Another page's version counts if the reported one is on no page, or if it is new and the reported one was not seen. */
  async #fromOtherPage(
    sightings: Sightings,
    reported: string | undefined,
    news: ItemNote | undefined,
  ): Promise<ItemNote | undefined> {
    const all = [...sightings.byPage];
    const holders = all.filter(([, { version }]) => version === reported);
    if (holders.length > 0) {
      for (const [page, { pass }] of news ? holders : [])
        if (await this.#stillGives(page, pass)) return undefined;
      return news;
    }
    const next = news ?? all.find(([, { item }]) => item)?.[1].item;
    if (!next) for (const [page] of all) sightings.parseAgain(page);
    return next;
  }

  /** It gave the item in this pass, or is unchanged since it last did. */
  async #stillGives(page: string, seenIn: number): Promise<boolean> {
    const { job, pass } = this.parts;
    if (seenIn === pass.number) return true;
    const source = await NOTES.source.read(job, page);
    return source?.pass === pass.number && source.state === "read" && source.parsedIn === seenIn;
  }
}

function report({ notes, digest }: Sightings, item: ItemNote, last: ItemNote | undefined): Change {
  NOTES.item.write(notes, item, digest);
  return { change: last ? "changed" : "added", key: item.key, item: item.json, before: last?.json };
}

function remove({ notes, digest }: Sightings, last: ItemNote | undefined): Change | undefined {
  NOTES.item.write(notes, undefined, digest);
  NOTES.itemKey.write(notes, undefined, digest);
  return last && { change: "removed", key: last.key, before: last.json };
}
