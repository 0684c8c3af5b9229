import type { Response } from "@crawl/core";
import { headerRecordOf, type RequestRecord } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import type { Lease } from "../job/job.js";
import { decodeRecord, encodeRecord } from "../job/record-codec.js";
import type { Pass } from "./pass.js";
import type { Notes } from "./progress.js";

interface PageNote {
  etag?: string;
  lastModified?: string;
  lastmod?: string;
  callback?: string;
  /** When its callback last ran. */
  atMs: number;
  pass: number;
  /** The requests that it led to, encoded. */
  yielded: string[];
}

/** What an earlier pass learnt about one page. */
export class KnownPage {
  readonly yielded: RequestRecord[];

  constructor(readonly note: PageNote) {
    this.yielded = note.yielded.map(decodeRecord);
  }

  isUnchangedFor({ lastmod }: RequestRecord): boolean {
    return lastmod !== undefined && lastmod === this.note.lastmod;
  }

  /** The request, asking for the body only if it has changed. */
  conditional(request: RequestRecord): RequestRecord {
    const { etag, lastModified } = this.note;
    const headers = { ...request.headers };
    if (etag) headers["if-none-match"] ??= etag;
    if (lastModified) headers["if-modified-since"] ??= lastModified;
    return { ...request, headers };
  }
}

const PREFIX = "page/";

/** For `incremental`: each page's validators, and the requests to replay while it is unchanged. */
export class PageMemory {
  readonly #context: Context;
  readonly #pass: Pass;
  readonly #maxAgeMs: number;

  constructor(context: Context, pass: Pass, maxAgeMs: number) {
    this.#context = context;
    this.#pass = pass;
    this.#maxAgeMs = maxAgeMs;
  }

  /** Nothing, if the page has to be fetched afresh. */
  async recall({ key, request }: Lease): Promise<KnownPage | undefined> {
    const { job, clock, spider } = this.#context;
    const text =
      this.#pass.number > 1 && !request.itemsDelivered && (await job.readNote(PREFIX + key));
    if (!text) return undefined;
    const note: PageNote = JSON.parse(text);
    const isUsable =
      note.pass < this.#pass.number &&
      note.callback === request.callback &&
      clock.now() < note.atMs + this.#maxAgeMs;
    const page = isUsable ? new KnownPage(note) : undefined;
    const exists = (name: unknown): boolean =>
      !name || typeof Reflect.get(spider, name as string) === "function";
    return page?.yielded.every(({ callback, errback }) => exists(callback) && exists(errback))
      ? page
      : undefined;
  }

  /** Without a response, the page was a redirect, and `yielded` is where it led. */
  note(
    { key, request }: Lease,
    response: Response | undefined,
    yielded: readonly RequestRecord[],
    notes: Notes,
  ): void {
    if ((request.method ?? "GET") !== "GET") return;
    const headers = response?.status === 200 ? headerRecordOf(response) : {};
    const [etag, lastModified] = [headers.etag, headers["last-modified"]].map(
      (value) => [value].flat()[0],
    );
    if (!etag && !lastModified && !request.lastmod) return this.forget(key, notes);
    const note: PageNote = {
      etag,
      lastModified,
      lastmod: request.lastmod,
      callback: request.callback as string | undefined,
      atMs: this.#context.clock.now(),
      pass: this.#pass.number,
      yielded: yielded.map(encodeRecord),
    };
    notes.set(PREFIX + key, JSON.stringify(note));
  }

  /** The server says that the page is unchanged, though its sitemap gives a new date. */
  confirm({ key, request: { lastmod } }: Lease, { note }: KnownPage, notes: Notes): void {
    if (lastmod && lastmod !== note.lastmod)
      notes.set(PREFIX + key, JSON.stringify({ ...note, lastmod }));
  }

  forget(key: string, notes: Notes): void {
    if (this.#pass.number > 1) notes.set(PREFIX + key, undefined);
  }
}

/** Nothing, unless the spider is incremental. */
export function pageMemoryOf(context: Context, pass: Pass): PageMemory | undefined {
  const { incremental } = context.settings;
  return incremental ? new PageMemory(context, pass, incremental.maxAgeMs) : undefined;
}
