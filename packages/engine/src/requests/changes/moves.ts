import type { RequestRecord } from "@crawl/core/internal";
import { NOTES, type Notes, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import type { Visit } from "../visit.js";
import { addressOf } from "./address.js";
import type { ChangeFeed } from "./feed.js";
import { Sightings } from "./sightings.js";

/**
 * A redirect with a token in its target gives one page a new URL in every pass. The new URL takes over
 * all that is known of the last, so the page is judged as if it had stayed where it was.
 */
export class Moves {
  constructor(
    private readonly parts: Uses<"job" | "pass">,
    private readonly feed: ChangeFeed,
  ) {}

  /** Both are keys. It is committed ahead of the hop, which may be under way before its redirect is committed. */
  noteRedirect(ledTo: string | undefined, leadsTo: string): void {
    if (ledTo === undefined || ledTo === leadsTo) return;
    void this.feed.commit(NOTES.movedFrom.write(new Map(), ledTo, leadsTo));
  }

  /** For a request that has no note of its own: that of the page whose place it takes. */
  async inherit({ lease: { key, request }, transaction }: Visit): Promise<SourceNote | undefined> {
    const { job } = this.parts;
    const oldKey = request.redirects && (await NOTES.movedFrom.read(job, key));
    if (!oldKey) return undefined;
    const old = await NOTES.source.read(job, oldKey);
    if (!old || !this.#isLeft(old) || old.chainFrom !== chainFrom(request)) return undefined;
    transaction.addNotes((notes) => NOTES.movedTo.write(notes, key, oldKey));
    // Which of its items are new to it is not known, so any may have pushed another off.
    return old.isList ? { ...old, gainedIn: this.parts.pass.number } : old;
  }

  /** For the end of a pass. The old notes go last, so that after a kill it can be done again. */
  async finish(): Promise<void> {
    const { job } = this.parts;
    for await (const _ of NOTES.movedTo.readAll(job)) {
      await this.#moveSightings();
      await this.#moveReferers();
      break;
    }
    for await (const [oldKey] of NOTES.movedTo.readAll(job)) {
      const notes: Notes = NOTES.movedTo.write(new Map(), undefined, oldKey);
      if (await this.#newKeyOf(oldKey))
        for (const kind of [NOTES.source, NOTES.page]) kind.write(notes, undefined, oldKey);
      await this.feed.commitPaced(notes);
    }
    for await (const [key] of NOTES.movedFrom.readAll(job))
      await this.feed.commitPaced(NOTES.movedFrom.write(new Map(), undefined, key));
    await this.feed.commit(new Map());
  }

  async #moveSightings(): Promise<void> {
    for await (const sightings of Sightings.ofEachItem(this.parts.job)) {
      for (const [page, sighting] of sightings.byPage) {
        const newKey = await this.#newKeyOf(page);
        if (!newKey) continue;
        if (!sightings.byPage.has(newKey)) sightings.set(newKey, { ...sighting, hasMoved: true });
        sightings.delete(page);
      }
      if (sightings.notes.size > 0) await this.feed.commitPaced(sightings.notes);
    }
  }

  /** A page that was not reached names the one that led to it by its old URL. */
  async #moveReferers(): Promise<void> {
    const { job, pass } = this.parts;
    const referers = new Set<string | undefined>();
    for await (const [key, source] of NOTES.source.readAll(job))
      if (source.pass < pass.number && !(await this.#newKeyOf(key))) referers.add(source.referer);
    if (referers.size === 0) return;

    const newUrls = new Map<string | undefined, string | undefined>();
    for await (const [key, { url }] of NOTES.source.readAll(job)) {
      const newKey = referers.has(url) && (await this.#newKeyOf(key));
      if (newKey) newUrls.set(url, (await NOTES.source.read(job, newKey))?.url);
    }
    for await (const [key, source] of NOTES.source.readAll(job)) {
      const referer = newUrls.get(source.referer);
      if (referer)
        await this.feed.commitPaced(NOTES.source.write(new Map(), { ...source, referer }, key));
    }
    await this.feed.commit(new Map());
  }

  /** Nothing if the old URL has been reached after all. */
  async #newKeyOf(oldKey: string): Promise<string | undefined> {
    const { job } = this.parts;
    const newKey = await NOTES.movedTo.read(job, oldKey);
    const old = newKey && (await NOTES.source.read(job, oldKey));
    return old && this.#isLeft(old) ? newKey : undefined;
  }

  /** Only a redirect led to it, and that was in an earlier pass or is now being tried again. */
  #isLeft(source: SourceNote): boolean {
    const { number, isRetrying } = this.parts.pass;
    const hasFailed = source.state === "unread" || source.state === "gone";
    return source.chainFrom !== undefined && (source.pass < number || (isRetrying && hasFailed));
  }
}

/** The URL that a hop's redirects began at, unless another request has led to the same page. */
export function chainFrom({ redirects, wasSeen }: RequestRecord): string | undefined {
  return redirects && !wasSeen ? addressOf(redirects[0]!) : undefined;
}
