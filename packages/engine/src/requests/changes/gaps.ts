import { withoutQuery } from "../../lib/domain-key.js";
import { type Missed, NOTES, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";
import { type DeepPage, findDeepPages } from "./depth-limit.js";
import type { Doubts } from "./doubts.js";

type Parts = Uses<"settings" | "clock" | "job" | "pass">;

/** The pages that a pass could not read, and what may be hidden on them or behind them. */
export class Gaps {
  /** One of them, for the log. */
  example: string | undefined;

  /** The lists that were not read, each by the address that its pages share. Anything may be on them. */
  readonly #lists = new Set<string>();
  /** The same for the other unread pages. A list's last page may have had too few items to be known as one. */
  readonly #possibleLists = new Set<string>();
  /** The passes from which pages have been unread: any page, and one that may be a list. */
  readonly #since = { any: new Set<number>(), unknown: new Set<number>() };
  /** The URLs of the unread pages that have links, and of all that was reached through them. */
  readonly #cutOff = new Set<string>();
  /** By URL: the pass from which a page may have left out links, since one of its fetches failed. */
  readonly #doubted = new Map<string, number>();
  /** The lists with a page that gives nothing for the first time, which may be an error with status 200. */
  readonly #emptiedLists = new Set<string>();
  /**
   * The earliest pass in which one of those last gave. They hide nothing that was missing before it:
   * on a large site some list runs empty every night, and removals would wait for ever.
   */
  #emptiedGaveIn = Infinity;

  static async find(parts: Parts, doubts: Doubts): Promise<Gaps> {
    const gaps = new Gaps(parts);
    const [lists, neverFound] = [new Set<string>(), [] as SourceNote[]];
    const newAndEmpty: SourceNote[] = [];
    const [nextPages, neverRead] = [new Set<string>(), [] as SourceNote[]];
    let hasDeepLinks = false;
    for await (const [, source] of NOTES.source.readAll(parts.job)) {
      if (source.deepLinks) hasDeepLinks = true;
      if (source.isList) lists.add(listOf(source.url));
      const doubtedSince = source.hasLinks ? doubts.since(source) : 0;
      if (doubtedSince > 0) gaps.#doubted.set(source.url, doubtedSince);
      if (!source.emptied?.isNew) gaps.#noteIfEmptied(source);
      else if (source.emptied.since === parts.pass.number && source.emptied.gaveIn > 0)
        newAndEmpty.push(source);
      if (source.nextPage && source.pass === parts.pass.number) nextPages.add(source.nextPage);
      if (source.state === "unread" && !source.parsedIn) neverRead.push(source);
      if (source.state === "gone" && !source.parsedIn) neverFound.push(source);
      else gaps.#noteIfUnread(source);
    }
    // Most of these are dead links, but a list that has grown has a page that was never read.
    for (const source of neverFound)
      if (lists.has(listOf(source.url))) gaps.#noteIfUnread({ ...source, hasLinks: true });
    // A list's next page is a list, though it has failed since the day that it appeared.
    for (const source of neverRead)
      if (nextPages.has(source.url)) gaps.#noteIfUnread({ ...source, isList: true });
    for (const source of newAndEmpty)
      if (lists.has(listOf(source.url))) gaps.#noteIfEmptied(source);
    if (hasDeepLinks)
      for (const [url, page] of await findDeepPages(parts, (each) => lists.has(listOf(each))))
        gaps.#noteDeepPage(url, page);
    if (
      gaps.#lists.size === 0 &&
      gaps.#cutOff.size + gaps.#doubted.size + gaps.#emptiedLists.size > 0
    )
      await gaps.#findCutOff();
    return gaps;
  }

  private constructor(private readonly parts: Parts) {}

  /** A list that is missing for one night would take all that is behind it. */
  isGoneForSure({ state, hasLinks, wasNextPage, since }: SourceNote): boolean {
    return state === "gone" && (!(hasLinks || wasNextPage) || since < this.parts.pass.number);
  }

  /** Whether a list may have anything on it that was last seen in that pass. */
  mayListHide(seenIn: number): boolean {
    return this.#lists.size > 0 || seenIn >= this.#emptiedGaveIn;
  }

  /** Whether a page that was not reached may still be linked. */
  mayHidePage({ url, pass: reachedIn, missed }: SourceNote): boolean {
    if (this.mayListHide(reachedIn)) return true;
    return this.#cutOff.has(url) || this.#hasNewer(this.#since.unknown, reachedIn, missed);
  }

  /** Whether an item that was last seen in that pass may have moved to one of them. */
  mayHideItem(seenIn: number, missed: Missed | undefined): boolean {
    return this.mayListHide(seenIn) || this.#hasNewer(this.#since.any, seenIn, missed);
  }

  /** Whether another page of the same list was not read. Items move between those every day. */
  hasPageOf({ url, isList, emptied }: SourceNote, missed: Missed | undefined): boolean {
    if (!isList && !emptied) return false;
    return this.#lists.has(listOf(url)) || this.#hasEmptiedPageOf(url, missed);
  }

  /** Whether an unread page may be the one that a list has pushed an item on to. */
  mayHaveLastPageOf({ url, isList }: SourceNote, missed: Missed | undefined): boolean {
    return !!isList && this.#possibleLists.has(listOf(url)) && !this.#isOverdue(missed);
  }

  #hasEmptiedPageOf(url: string, missed: Missed | undefined): boolean {
    return this.#emptiedLists.has(listOf(url)) && !this.#isOverdue(missed);
  }

  #hasNewer(passes: Set<number>, seenIn: number, missed: Missed | undefined): boolean {
    const last = missed && this.#isOverdue(missed) ? missed.since : Infinity;
    return [...passes].some((since) => since > seenIn && since <= last);
  }

  /**
   * A gap that opened after something went missing hides it for `rememberFailures` at most. Some sites
   * have a new one in every pass, such as a broken link with a token in it.
   */
  #isOverdue(missed: Missed | undefined): boolean {
    const { clock, settings } = this.parts;
    return !!missed && clock.now() >= missed.sinceMs + settings.rememberFailuresMs;
  }

  #noteIfEmptied({ url, emptied }: SourceNote): void {
    if (emptied?.since !== this.parts.pass.number) return;
    this.example = `${url} (a list that gave nothing)`;
    this.#emptiedLists.add(listOf(url));
    this.#emptiedGaveIn = Math.min(this.#emptiedGaveIn, emptied.gaveIn);
  }

  #noteIfUnread(source: SourceNote): void {
    const { pass, clock, settings } = this.parts;
    const { url, state, since, sinceMs, isList, hasLinks, parsedIn, emptied } = source;
    const isUnread = state === "unread" || (state === "gone" && !this.isGoneForSure(source));
    if (source.pass !== pass.number || !isUnread) return;
    if (isList || !this.example) this.example = url;
    if (hasLinks) this.#cutOff.add(url);
    // One that stays broken must not hold every removal back for ever.
    if (clock.now() < sinceMs + settings.rememberFailuresMs)
      (isList ? this.#lists : this.#possibleLists).add(listOf(url));
    this.#since.any.add(since);
    if (isList || emptied || !parsedIn) this.#since.unknown.add(since);
  }

  /** It holds removals back for as long as it is linked, since it is not broken. */
  #noteDeepPage(url: string, { since, isList, isKnown }: DeepPage): void {
    if (isList || !this.example) this.example = `${url} (beyond maxDepth)`;
    this.#cutOff.add(url);
    if (isList) this.#lists.add(listOf(url));
    if (isKnown) return;
    this.#since.any.add(since);
    this.#since.unknown.add(since);
  }

  async #findCutOff(): Promise<void> {
    const { job, pass } = this.parts;
    const unreached = new Map<string, string[]>();
    for await (const [, source] of NOTES.source.readAll(job)) {
      const { url, referer = "", pass: reachedIn, missed } = source;
      if (reachedIn === pass.number) continue;
      if (reachedIn < (this.#doubted.get(referer) ?? 0)) this.#cutOff.add(url);
      if (this.#hasEmptiedPageOf(referer, missed)) this.#cutOff.add(url);
      if (unreached.has(referer)) unreached.get(referer)!.push(url);
      else unreached.set(referer, [url]);
    }
    for (const url of this.#cutOff)
      for (const child of unreached.get(url) ?? []) this.#cutOff.add(child);
  }
}

/** The same for `/tea`, `/tea?page=2` and `/tea/page/3/`. */
function listOf(url: string): string {
  return withoutQuery(url).replace(/(?:\/(?:page|index)?[-/_]?\d*(?:\.\w+)?)?\/?$/, "");
}
