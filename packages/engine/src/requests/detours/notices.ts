import { hash } from "node:crypto";
import { callbackOf, type RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { hopTo } from "../../fetch/redirect.js";
import { canonicalUrl } from "../../store/fingerprint.js";
import type { Entry } from "../../store/job.js";
import { NOTES, type Notes, type NoticeNote } from "../../store/notes.js";
import { decodeRecord, encodeRecord } from "../../store/record-codec.js";
import type { Uses } from "../../store/run-parts.js";
import { isFiltered, returnsToChain } from "../duplicates.js";
import type { Enqueuer } from "../enqueue.js";
import { withoutSessionId } from "../traps.js";
import type { Visit } from "../visit.js";
import { missesWayBack, plain, spellingsOf, wayBackIn, withoutWayBack } from "./routes.js";

/** In memory, for one notice. A saved job has them all. */
const MOST_HOPS = 50_000;
/** So that the largest notice is not pushed out by the site's ordinary redirects. */
const MOST_HOPS_OF_ALL = 60_000;
/** A notice has few links. */
const MOST_EXITS = 100;

/** A page that chains of redirects have ended at. */
interface Notice {
  readonly note: NoticeNote;
  /** Their last hops, by their order of arrival, until they are asked for again. */
  readonly hops: Map<number, RequestRecord>;
  /** The same, by the digest of the URL that each began with. */
  readonly starts: Map<string, RequestRecord>;
  /** How many of them this run has asked for again. */
  readonly released: number;
}

/**
 * A consent or login page that has a form or a link looks like any page that many URLs redirect to,
 * so its callback gets it once. When the spider has got past it, those URLs are asked for again.
 */
export class Notices {
  readonly #notices = new LRUCache<string, Notice>({ maxSize: MOST_HOPS_OF_ALL });
  /** The last hops of the chains to ask for again, by the ids of their notes. */
  readonly #due = new Map<string, RequestRecord>();

  constructor(
    private readonly parts: Uses<"job" | "pass" | "commits">,
    private readonly enqueuer: Enqueuer,
  ) {}

  /**
   * For a queued request that gave a page, or was its duplicate. If it has been led back to a URL that
   * is to be asked for again, this gives the request that waits for that page.
   */
  noteEnd(visit: Visit): Promise<RequestRecord | undefined> | undefined {
    const { request } = visit.lease;
    const exiting = this.noteExit(request);
    if (!request.redirects || !isFiltered(request) || returnsToChain(request)) return exiting;
    return Promise.all([exiting, this.#noteArrival(visit)]).then(([waiting]) => waiting);
  }

  /** The same for `this.fetch`. One from a notice has passed it if it posted, or was led back. */
  noteExit(request: RequestRecord): Promise<RequestRecord | undefined> | undefined {
    const mayPass = request.referer && (request.redirects || hasPosted(request));
    return mayPass ? this.#noteExit(request) : undefined;
  }

  /** Queues the URLs behind the notices that have been passed, in one commit with the end of their notes. */
  enqueueDue(): void {
    if (this.#due.size === 0) return;
    const [added, notes]: [Entry[], Notes] = [[], new Map()];
    for (const [id, hop] of this.#due) {
      const entry = this.enqueuer.entryFor(backToStart(hop));
      if (entry) added.push({ ...entry, unique: false });
      NOTES.behindNotice.write(notes, undefined, id);
    }
    this.#due.clear();
    void this.parts.commits.commit({ added, notes });
  }

  async #noteExit(exit: RequestRecord): Promise<RequestRecord | undefined> {
    const id = idOf(exit.referer!, exit);
    await this.#recall(id);
    const notice = this.#notices.get(id);
    if (!notice) return undefined;
    const { note, starts } = notice;
    const digests = [...new Set(spellingsOf(plain(exit.url)))].map(digestOf);
    if (note.exits.length < MOST_EXITS) note.exits.push(...digests);
    note.isPassed ||= hasPosted(exit) || digests.some((digest) => starts.has(digest));
    if (hasPosted(exit) && missesWayBack(exit)) {
      const [first] = starts.values();
      // A callback that takes both the form and what it leads to will know the page behind it too.
      note.isWanted ||= starts.size > 1 || (first && callbackOf(first) === callbackOf(exit));
    }
    const waiting = note.isWanted && exit.redirects ? starts.get(digests[0]!) : undefined;
    await this.#update(id, notice);
    return waiting;
  }

  async #noteArrival({ lease: { request: hop }, transaction }: Visit): Promise<void> {
    const [id, start, pass] = [idOf(hop.url, hop), startOf(hop), this.parts.pass.number];
    await this.#recall(id);
    const notice = this.#notices.get(id) ?? noticeOf({ pass, revision: 0, chains: 0, exits: [] });
    const { note, hops, starts } = notice;
    const place = note.chains++;
    if (hops.size < MOST_HOPS) {
      hops.set(place, hop);
      starts.set(start, hop);
    }
    // A notice that is told the way back reaches the callback for each URL, and may lead back to each.
    note.isWanted ||= starts.size > 1 && wayBackIn(hop.url) === undefined;
    note.isPassed ||= note.exits.includes(start);
    transaction.addNotes((notes) => {
      if (note.isPassed && note.isWanted) return;
      NOTES.behindNotice.write(notes, { pass, request: encodeRecord(hop) }, `${id}/${place}`);
    });
    await this.#update(id, notice);
  }

  async #update(id: string, notice: Notice): Promise<void> {
    const { note, hops, starts } = notice;
    note.revision++;
    void this.parts.commits.commit({ notes: NOTES.notice.write(new Map(), note, id) });
    if (!note.isPassed || !note.isWanted) return this.#keep(id, notice);

    const { chains } = note;
    this.#keep(id, { note, hops: new Map(), starts, released: chains });
    starts.clear();
    for (let place = notice.released; place < chains; place++) {
      const hop = hops.get(place) ?? (await this.#savedHop(id, place));
      if (hop) this.#due.set(`${id}/${place}`, hop);
    }
  }

  /** An earlier run, or another worker, may know more of it. */
  async #recall(id: string): Promise<void> {
    const note = await NOTES.notice.read(this.parts.job, id);
    if (note?.pass !== this.parts.pass.number) return;
    const isNews = (): boolean => note.revision > (this.#notices.get(id)?.note.revision ?? 0);
    const notice = noticeOf(note);
    for (let place = 0; place < Math.min(note.chains, MOST_HOPS) && isNews(); place++) {
      const hop = await this.#savedHop(id, place);
      if (!hop) continue;
      notice.hops.set(place, hop);
      notice.starts.set(startOf(hop), hop);
    }
    if (isNews()) this.#keep(id, notice);
  }

  async #savedHop(id: string, place: number): Promise<RequestRecord | undefined> {
    const note = await NOTES.behindNotice.read(this.parts.job, `${id}/${place}`);
    return note?.pass === this.parts.pass.number ? decodeRecord(note.request) : undefined;
  }

  #keep(id: string, notice: Notice): void {
    // The cache counts an entry's size anew only if it is a new value.
    this.#notices.set(id, { ...notice }, { size: notice.hops.size + 1 });
  }
}

function hasPosted({ method = "GET", unfilteredChain }: RequestRecord): boolean {
  return method !== "GET" || unfilteredChain === true;
}

function noticeOf(note: NoticeNote): Notice {
  return { note, hops: new Map(), starts: new Map(), released: 0 };
}

function idOf(url: string, { cookieJar = "default" }: RequestRecord): string {
  return digestOf(`${cookieJar} ${canonicalUrl(withoutSessionId(withoutWayBack(plain(url))))}`);
}

function startOf({ redirects }: RequestRecord): string {
  return digestOf(plain(redirects![0]!));
}

function digestOf(text: string): string {
  return hash("sha256", text, "base64url").slice(0, 16);
}

function backToStart({
  itemsDelivered: _count,
  itemsLost: _lost,
  wasSeen: _earlier,
  ...hop
}: RequestRecord): RequestRecord {
  const redirects = hop.redirects!;
  return { ...hopTo(new URL(redirects[0]!), hop), chainStart: redirects.length + 1 };
}
