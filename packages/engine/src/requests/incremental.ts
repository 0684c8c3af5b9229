import { AsyncLocalStorage } from "node:async_hooks";
import { hash } from "node:crypto";
import type { Response } from "@crawl/core";
import { headerRecordOf, type RequestRecord } from "@crawl/core/internal";
import type { Download } from "../fetch/call.js";
import { countOf } from "../stats/evidence.js";
import { emptyFieldsOf } from "../stats/field-fill.js";
import { keyOf } from "../store/fingerprint.js";
import { NOTES, type Notes, type PageNote } from "../store/notes.js";
import { encodeValue } from "../lib/value-codec.js";
import { decodeRecord, encodeRecord } from "../store/record-codec.js";
import type { Uses } from "../store/run-parts.js";
import type { CallbackRun } from "./callback-run.js";
import type { Visit, VisitOutcome, VisitStep } from "./visit.js";

type Parts = Uses<"spider" | "settings" | "clock" | "job" | "commits" | "pass" | "stats">;

/** What a page's callback goes by, beside the page. */
interface Inputs {
  /** Of the spider's code and of `meta`, taken before the callback can change that. */
  readonly digest: string;
  /** What came by `this.fetch` can change while the page does not. */
  hasFetched: boolean;
}

/** A day ends this much later in the last time zone than in UTC. */
const LAST_ZONE_HOURS = 12;

/** For `incremental`: a page that has not changed is not parsed, and its last requests are made again. */
export class Incremental {
  readonly #inputs = new WeakMap<Visit, Inputs>();
  readonly #inherited = new Set<string>();
  readonly #running = new AsyncLocalStorage<Inputs>();

  constructor(
    private readonly parts: Parts,
    private readonly maxAgeMs: number,
    private readonly codeDigest: string,
  ) {}

  readonly step: VisitStep = async (visit, next) => {
    const { request } = visit.lease;
    const digest = this.#digestOf(request);
    this.#inputs.set(visit, { digest, hasFetched: false });
    const note = await this.#usableNote(visit, digest);
    const requests = note?.yielded.map(decodeRecord);
    if (!note || !requests?.every((each) => this.#canRepeat(each))) return next(visit);

    // A file may have gone from the disk.
    if (request.saveTo || !hasSameLastmod(request, note)) {
      const outcome = await next(Object.assign(visit, { conditions: conditionsOf(note) }));
      if (!confirms(outcome, note)) return outcome;
    }
    this.#confirm(visit, note, digest);
    const depth = (request.depth ?? 0) + 1;
    return { type: "unchanged", requests: requests.map((each) => ({ ...each, depth })) };
  };

  /** The same work, in which a call of `noteFetch` is put down to this page. */
  watching(visit: Visit, work: () => Promise<void>): () => Promise<void> {
    return () => this.#running.run(this.#inputs.get(visit)!, work);
  }

  /** Before Node 24, a storage that is left on slows every later promise of the process. */
  stopWatching(): void {
    this.#running.disable();
  }

  noteFetch(): void {
    const inputs = this.#running.getStore();
    if (inputs) inputs.hasFetched = true;
  }

  notePage(
    visit: Visit,
    { response, retractions, isRendered }: Download,
    { loss, items, requests }: CallbackRun,
  ): void {
    const { clock, settings, pass } = this.parts;
    const { request } = visit.lease;
    const { digest, hasFetched } = this.#inputs.get(visit)!;
    if ((request.method ?? "GET") !== "GET") return;
    // What scripts load can change while the document does not.
    const validators = isRendered ? [] : ["etag", "last-modified"];
    const [etag, lastModified] = validators.map((name) => headerOf(response, name));
    // Of a callback that was run in two parts, not all the items are known.
    const isWhole = response.status === 200 && !loss && !hasFetched && !request.itemsDelivered;
    if (!isWhole || !(etag || lastModified || request.lastmod))
      return pass.number > 1 ? this.#write(visit, undefined) : undefined;
    this.#write(visit, {
      etag,
      lastModified,
      lastmod: request.lastmod,
      callback: request.callback as string | undefined,
      atMs: clock.now(),
      pass: pass.number,
      yielded: requests.map(encodeRecord),
      inputs: digest,
      items: items.length,
      empty: emptyFieldsOf(items, Object.keys(settings.expect.filled)),
    });
    retractions?.add(this.#forgetting(visit.lease.key, new WeakRef(visit.transaction)));
  }

  async #usableNote(visit: Visit, digest: string): Promise<PageNote | undefined> {
    const { job, clock, pass } = this.parts;
    const { key, request } = visit.lease;
    if (pass.number === 1 || request.itemsDelivered) return undefined;
    const note = (await NOTES.page.read(job, key)) ?? (await this.#inherit(visit));
    if (!note || note.pass >= pass.number || note.callback !== request.callback) return undefined;
    const ageMs = clock.now() - note.atMs;
    const isTrusted = !note.inputs && pass.changesSince === undefined;
    return (isTrusted || note.inputs === digest) && ageMs >= 0 && ageMs < this.maxAgeMs
      ? note
      : undefined;
  }

  /** A job of format 1 has one note for all of a URL's jars and headers. It goes to the first that asks. */
  async #inherit({ lease, transaction }: Visit): Promise<PageNote | undefined> {
    const key = keyOf(lease.request, this.parts.spider);
    if (key === lease.key) return undefined;
    const note = await NOTES.page.read(this.parts.job, key);
    if (!note || note.inputs || this.#inherited.has(key)) return undefined;
    this.#inherited.add(key);
    transaction.addNotes((notes) => NOTES.page.write(notes, undefined, key));
    return note;
  }

  /** A redirect may have been for one night only, and a method may have been renamed. */
  #canRepeat({ callback, errback, redirects }: RequestRecord): boolean {
    const exists = (name: unknown): boolean =>
      !name || typeof Reflect.get(this.parts.spider, name as string) === "function";
    return !redirects && exists(callback) && exists(errback);
  }

  /** An unchanged page counts with the items that it last gave. */
  #confirm(visit: Visit, note: PageNote, digest: string): void {
    const { stats, clock } = this.parts;
    const { unchanged } = stats.evidence;
    stats.thisRun.pages++;
    if (note.items === undefined) stats.evidence.uncountedPages++;
    unchanged.items += note.items ?? 0;
    for (const [name, count] of Object.entries(note.empty ?? {}))
      unchanged.empty[name] = countOf(unchanged.empty, name) + count;

    const { request } = visit.lease;
    const { lastmod } = request;
    if (lastmod && !hasSameLastmod(request, note))
      this.#write(visit, { ...note, inputs: digest, lastmod, confirmedAtMs: clock.now() });
    else if (!note.inputs) this.#write(visit, { ...note, inputs: digest });
  }

  /** Deletes a page's note, from its transaction too in case that has not been committed yet. */
  #forgetting(key: string, transaction: WeakRef<Visit["transaction"]>): () => void {
    const forget = (notes: Notes): Notes => NOTES.page.write(notes, undefined, key);
    return () => {
      transaction.deref()?.addNotes(forget);
      void this.parts.commits.commit({ notes: forget(new Map()) });
    };
  }

  #write({ lease, transaction }: Visit, note: PageNote | undefined): void {
    transaction.addNotes((notes) => NOTES.page.write(notes, note, lease.key));
  }

  #digestOf({ meta, label }: RequestRecord): string {
    // A page that was last parsed without `--changes` may have changed unreported.
    const inputs =
      this.codeDigest + (this.parts.pass.changesSince ?? "") + encodeValue([meta, label], "meta");
    return hash("sha256", inputs, "base64url").slice(0, 16);
  }
}

/** A page that was seen before its date was over may have changed again under the same date. */
function hasSameLastmod({ lastmod }: RequestRecord, note: PageNote): boolean {
  const { atMs, confirmedAtMs = atMs } = note;
  return lastmod !== undefined && lastmod === note.lastmod && confirmedAtMs >= endOf(lastmod);
}

/** When the day, month or year that a `lastmod` names is over. A time of day is over at once. */
function endOf(lastmod: string): number {
  const [, year, month, day] =
    /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:Z|[+-]\d\d:\d\d)?$/.exec(lastmod) ?? [];
  if (!year) return -Infinity;
  if (day) return Date.UTC(+year, +month! - 1, +day + 1, LAST_ZONE_HOURS);
  return Date.UTC(+year, month ? +month : 12, 1, LAST_ZONE_HOURS);
}

function conditionsOf({ etag, lastModified }: PageNote): Record<string, string> {
  return {
    ...(etag && { "if-none-match": etag }),
    ...(lastModified && { "if-modified-since": lastModified }),
  };
}

/** A server that compresses may not know its own ETag again, and send the page with it. */
function confirms(outcome: VisitOutcome, { etag, lastModified }: PageNote): boolean {
  if (outcome.type === "failed") return outcome.error.response?.status === 304;
  if (outcome.type !== "page") return false;
  const { response } = outcome.download;
  // A file's 304 has been turned into the 200 that it confirms.
  if (response.file && !etag)
    return !!lastModified && lastModified === headerOf(response, "last-modified");
  return (
    response.status === 304 ||
    (response.status === 200 && !!etag && etag === headerOf(response, "etag"))
  );
}

function headerOf(response: Response, name: string): string | undefined {
  return [headerRecordOf(response)[name]].flat()[0];
}
