import { hash } from "node:crypto";
import type { Response } from "@crawl/core";
import { headerRecordOf, type RequestRecord } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import { countOf } from "../context/evidence.js";
import { emptyFieldsOf } from "../context/field-fill.js";
import type { Lease } from "../store/job.js";
import { decodeRecord, encodeRecord, encodeValue } from "../store/record-codec.js";
import type { Pass } from "./pass.js";
import type { Notes } from "./progress.js";
import { digestOfCode } from "./spider-code.js";

interface PageNote {
  etag?: string;
  lastModified?: string;
  lastmod?: string;
  callback?: string;
  /** When its callback last ran. */
  atMs: number;
  /** When the server last said that it was unchanged. */
  confirmedAtMs?: number;
  pass: number;
  /** The requests that it led to, encoded. */
  yielded: string[];
  /** A digest of all else that its callback went by. A note without one is trusted. */
  inputs?: string;
  /** How many items it gave, and in how many of them each expected field was empty. */
  items?: number;
  empty?: Record<string, number>;
}

/** What a page's callback gave. */
interface Yield {
  readonly yielded: readonly RequestRecord[];
  readonly heldItems: readonly { item: object }[];
}

/** A day ends this much later in the last time zone than in UTC. */
const LAST_ZONE_HOURS = 12;

/** When the day, month or year that a `lastmod` names is over. A time of day is over at once. */
function endOf(lastmod: string): number {
  const [, year, month, day] =
    /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:Z|[+-]\d\d:\d\d)?$/.exec(lastmod) ?? [];
  if (!year) return -Infinity;
  if (day) return Date.UTC(+year, +month! - 1, +day + 1, LAST_ZONE_HOURS);
  return Date.UTC(+year, month ? +month : 12, 1, LAST_ZONE_HOURS);
}

function headerOf(response: Response, name: string): string | undefined {
  return [headerRecordOf(response)[name]].flat()[0];
}

/** What an earlier pass learnt about one page. */
export class KnownPage {
  readonly yielded: RequestRecord[];

  constructor(readonly note: PageNote) {
    this.yielded = note.yielded.map(decodeRecord);
  }

  /** A page that was seen before its date was over may have changed again under the same date. */
  isUnchangedFor({ lastmod }: RequestRecord): boolean {
    const { atMs, confirmedAtMs = atMs } = this.note;
    return (
      lastmod !== undefined && lastmod === this.note.lastmod && confirmedAtMs >= endOf(lastmod)
    );
  }

  /** The request, asking for the body only if it has changed. */
  conditional(request: RequestRecord): RequestRecord {
    const { etag, lastModified } = this.note;
    const headers = { ...request.headers };
    if (etag) headers["if-none-match"] ??= etag;
    if (lastModified) headers["if-modified-since"] ??= lastModified;
    return { ...request, headers };
  }

  /** A server that compresses may not know its own ETag again, and send the page with it. */
  isConfirmedBy(response: Response): boolean {
    const { etag } = this.note;
    if (response.status === 304) return true;
    return response.status === 200 && etag !== undefined && etag === headerOf(response, "etag");
  }
}

const PREFIX = "page/";

/** For `incremental`: each page's validators, and the requests to replay while it is unchanged. */
export class PageMemory {
  readonly #context: Context;
  readonly #pass: Pass;
  readonly #maxAgeMs: number;
  readonly #code: string;
  /** Taken before the callback runs, since that may change `meta`. */
  readonly #inputs = new WeakMap<Lease, string>();

  constructor(context: Context, pass: Pass, maxAgeMs: number) {
    this.#context = context;
    this.#pass = pass;
    this.#maxAgeMs = maxAgeMs;
    this.#code = digestOfCode(context.spider, context.spiderFile);
  }

  /** Nothing, if the page has to be fetched afresh. */
  async recall(lease: Lease): Promise<KnownPage | undefined> {
    const { key, request } = lease;
    const inputs = this.#inputsOf(request);
    this.#inputs.set(lease, inputs);
    const { job, clock, spider } = this.#context;
    const text =
      this.#pass.number > 1 && !request.itemsDelivered && (await job.readNote(PREFIX + key));
    if (!text) return undefined;
    const note: PageNote = JSON.parse(text);
    const ageMs = clock.now() - note.atMs;
    const isUsable =
      note.pass < this.#pass.number &&
      note.callback === request.callback &&
      (note.inputs === undefined || note.inputs === inputs) &&
      ageMs >= 0 &&
      ageMs < this.#maxAgeMs;
    const page = isUsable ? new KnownPage(note) : undefined;
    const exists = (name: unknown): boolean =>
      !name || typeof Reflect.get(spider, name as string) === "function";
    // A redirect may have been for one night only.
    const canReplay = ({ callback, errback, redirects }: RequestRecord): boolean =>
      !redirects && exists(callback) && exists(errback);
    return page?.yielded.every(canReplay) ? page : undefined;
  }

  note(lease: Lease, response: Response, given: Yield, notes: Notes): void {
    const { key, request } = lease;
    const { clock, settings } = this.#context;
    if ((request.method ?? "GET") !== "GET") return;
    const [etag, lastModified] = [headerOf(response, "etag"), headerOf(response, "last-modified")];
    // Of a callback that was run in two parts, not all the items are known.
    const isWhole = response.status === 200 && !request.itemsDelivered;
    if (!isWhole || !(etag || lastModified || request.lastmod)) return this.forget(key, notes);
    const items = given.heldItems.map(({ item }) => item);
    const note: PageNote = {
      etag,
      lastModified,
      lastmod: request.lastmod,
      callback: request.callback as string | undefined,
      atMs: clock.now(),
      pass: this.#pass.number,
      yielded: given.yielded.map(encodeRecord),
      inputs: this.#inputs.get(lease),
      items: items.length,
      empty: emptyFieldsOf(items, Object.keys(settings.expect.filled)),
    };
    notes.set(PREFIX + key, JSON.stringify(note));
  }

  /** The page is unchanged. It counts with the items that it last gave. */
  confirm({ key, request }: Lease, page: KnownPage, notes: Notes): void {
    const { note } = page;
    const { evidence } = this.#context.stats;
    const { unchanged } = evidence;
    if (note.items === undefined) evidence.uncountedPages++;
    unchanged.items += note.items ?? 0;
    for (const [name, count] of Object.entries(note.empty ?? {}))
      unchanged.empty[name] = countOf(unchanged.empty, name) + count;

    const { lastmod } = request;
    const news: Partial<PageNote> = {};
    if (note.inputs === undefined) news.inputs = this.#inputsOf(request);
    if (lastmod && !page.isUnchangedFor(request))
      Object.assign(news, { lastmod, confirmedAtMs: this.#context.clock.now() });
    if (Object.keys(news).length > 0) notes.set(PREFIX + key, JSON.stringify({ ...note, ...news }));
  }

  forget(key: string, notes: Notes): void {
    if (this.#pass.number > 1) notes.set(PREFIX + key, undefined);
  }

  #inputsOf({ meta, label }: RequestRecord): string {
    const inputs = this.#code + encodeValue([meta, label], "meta");
    return hash("sha256", inputs, "base64url").slice(0, 16);
  }
}

/** Nothing, unless the spider is incremental. */
export function pageMemoryOf(context: Context, pass: Pass): PageMemory | undefined {
  const { incremental } = context.settings;
  return incremental ? new PageMemory(context, pass, incremental.maxAgeMs) : undefined;
}
