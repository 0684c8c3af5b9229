import { createReadStream, rmSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { type FailureKind, RequestError, Response } from "@crawl/core";
import { type HeaderRecord, headerRecordOf, noteAsked, requestOf } from "@crawl/core/internal";
import type { LRUCache } from "lru-cache";
import type { Call, Download } from "../fetch/call.js";
import type { Attempt, Outcome } from "../fetch/outcome.js";
import { hopTo } from "../fetch/redirect.js";
import type { FileNote } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import { oneByOne } from "./batches.js";
import { FileSink, type SinkParts } from "./file-sink.js";
import { nameFor } from "./names.js";
import { type Batches, PartialFile } from "./partial-file.js";
import { ifIntact, type SavedFiles } from "./saved-files.js";
import { StandIns, startOf } from "./stand-ins.js";
import { fileIdOf, type Wanted } from "./wanted.js";

export interface FileAttemptParts extends SinkParts, Uses<"pass" | "stats"> {
  saved: SavedFiles;
  /** By `Wanted.key`: the most bytes that a broken transfer has had in this run. */
  furthest: LRUCache<string, number>;
}

const NOTED_HEADERS = ["content-type", "content-disposition", "etag", "last-modified", "date"];
/** What storage services answer to a signed URL that has expired. */
const EXPIRED_STATUSES = [400, 401, 403, 410];
/** "Accepted, ask later" and "no content". An empty file must not take a good one's place. */
const STATUSES_WITHOUT_FILE = [202, 204, 205];

/** One attempt at a file, which no other request is working on meanwhile. */
export class FileAttempt {
  readonly #part: PartialFile;
  readonly #last: Promise<FileNote | undefined>;

  constructor(
    private readonly parts: FileAttemptParts,
    private readonly call: Call,
    private readonly wanted: Wanted,
    /** Throws if the path is another file's. */
    private readonly claimPath: () => void,
  ) {
    this.#part = new PartialFile(wanted.partPath);
    this.#last = parts.saved.last(wanted);
  }

  /** Answers from the disk, if the file has come in this pass or is in `--cache`. */
  async reuse(): Promise<Outcome | undefined> {
    const { saved, pass, stats, ending } = this.parts;
    const last = await this.#last;
    if (last?.pass === pass.number && (await ifIntact(last))) return this.#asPage(last);
    const cached = await saved.cached(this.wanted);
    if (cached) {
      stats.totals.cacheHits++;
      return this.#asPage(cached);
    }
    const other = await saved.elsewhere(this.wanted);
    if (!other) return undefined;
    try {
      await this.#fill(oneByOne(createReadStream(other.file.path), ending.signal));
      return this.#asPage(await this.#keep(this.#part, new Response(other.url, other)));
    } finally {
      await this.#part.discard();
    }
  }

  async download(send: Attempt): Promise<Outcome> {
    const { request } = this.call;
    const last = await this.#last;
    const earlier = await ifIntact(last);
    const standIns = await StandIns.of(request, this.wanted, last, earlier);
    await this.#part.load();
    const sink = new FileSink(this.parts, { request, part: this.#part, earlier, standIns });
    try {
      const outcome = await send({ ...this.call, sink });
      const response = responseOf(outcome);
      if (response?.status === 304 && sink.asked === "ifChanged")
        return await this.#confirm(earlier!, response);
      if (response?.status === 416 && sink.asked === "rest") {
        await this.#part.discard();
        return { type: "retry", next: request };
      }
      if (outcome.type === "retry" && this.#isFurthest() && sink.hasCarriedOn)
        outcome.next.failedAttempts = 0;
      if (outcome.type === "failed") return await this.#afterFailure(outcome);
      if (outcome.type !== "page" || response!.status >= 300) return outcome;
      // "Your download will begin in five seconds."
      if (outcome.next) return { type: "redirect", next: outcome.next };
      return await this.#accept(outcome.download, sink, standIns);
    } catch (error) {
      // Another program has removed the part.
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      return { type: "retry", next: request };
    } finally {
      await sink.tidy();
    }
  }

  /** A transfer may break any number of times while it gets further, but not start over for ever. */
  #isFurthest(): boolean {
    const { furthest } = this.parts;
    const before = furthest.get(this.wanted.key) ?? 0;
    furthest.set(this.wanted.key, Math.max(before, this.#part.bytes));
    return this.#part.bytes > before;
  }

  async #accept(download: Download, sink: FileSink, standIns: StandIns): Promise<Outcome> {
    const { response } = download;
    const { status, body } = response;
    if (STATUSES_WITHOUT_FILE.includes(status))
      return failure("status", `The server answered ${status}, and sent no file.`, response);

    // A body that may have been a block page, or that a middleware has made, is still in memory.
    const isInMemory = !download.isStreamed || body.length > 0;
    const refusal = isInMemory && standIns.refusalOf(headerRecordOf(response), body);
    if (refusal) return failure("blocked", refusal, response);
    if (!isInMemory && !sink.whole) return { type: "retry", next: this.call.request };
    const start = isInMemory ? body : await startOf(sink.whole!.path);
    const path = await this.#pathFor(response);
    const lastRefusal = await standIns.refusalToSave(headerRecordOf(response), start, path);
    if (lastRefusal) {
      if (!isInMemory) await this.#part.discard();
      return failure("blocked", lastRefusal, response);
    }

    const note = isInMemory
      ? await this.#keepPage(download)
      : await this.#keep(sink.whole!, response);
    await this.#part.discard();
    const { "content-range": _range, ...headers } = headerRecordOf(response);
    return this.#asPage(note, { ...headers, "content-length": `${note.file.bytes}` }, download);
  }

  /** It may turn out to be a wall's at any moment. Its request then comes again, and must find nothing. */
  async #keepPage({ response, retractions }: Download): Promise<FileNote> {
    await this.#fill([[response.body]]);
    const note = await this.#keep(this.#part, response);
    retractions?.add(removing(note.file.path));
    return note;
  }

  async #confirm(earlier: FileNote, response: Response): Promise<Outcome> {
    const note = { ...earlier, url: response.url, pass: this.parts.pass.number };
    this.claimPath();
    await this.#part.discard();
    await this.parts.saved.remember(this.wanted, note);
    return this.#asPage(note);
  }

  async #afterFailure(outcome: Outcome & { type: "failed" }): Promise<Outcome> {
    const { request } = this.call;
    const { id, url } = this.wanted;
    const status = outcome.error.response?.status ?? 0;
    const { bytes } = this.#part;
    // The first URL gives a new signature. It is asked once, and again only if that brought more bytes.
    const mayHaveExpired = EXPIRED_STATUSES.includes(status) && url !== request.url;
    const isRepeatable = fileIdOf({ ...request, url }) === id;
    if (mayHaveExpired && isRepeatable && bytes > (request.file?.askedAgainAtBytes ?? -1)) {
      const next = hopTo(new URL(url), request);
      return {
        type: "redirect",
        next: { ...next, file: { ...request.file!, askedAgainAtBytes: bytes } },
      };
    }
    delete request.file?.askedAgainAtBytes; // So that `--retry-failed` may ask again.
    if (status === 404 || status === 410) await this.#part.discard();
    return outcome;
  }

  async #fill(batches: Batches): Promise<void> {
    await this.#part.restart();
    await this.#part.write(batches, 0, Infinity);
  }

  async #pathFor(response: Response): Promise<string> {
    const before = (await this.#last)?.file.path;
    // A file keeps its name if its type changes. But a page that stood in for it has no say.
    const kept = before?.endsWith(".html") ? undefined : before;
    return this.wanted.path ?? kept ?? join(this.wanted.folder, nameFor(this.wanted, response));
  }

  /** Gives a whole file its name, and notes it. */
  async #keep(whole: PartialFile, response: Response): Promise<FileNote> {
    const { saved, pass, ending } = this.parts;
    const sha256 = await whole.sha256(ending.signal);
    const before = (await this.#last)?.file.path;
    const path = await this.#pathFor(response);
    this.claimPath();
    await whole.moveTo(path);
    if (before && before !== path) await rm(before, { force: true });

    const given = NOTED_HEADERS.filter((name) => response.headers.has(name));
    const note: FileNote = {
      file: { path, bytes: whole.bytes, sha256 },
      modifiedAtMs: (await stat(path)).mtimeMs,
      url: response.url,
      headers: Object.fromEntries(given.map((name) => [name, response.headers.get(name)!])),
      pass: pass.number,
    };
    await saved.remember(this.wanted, note);
    return note;
  }

  /** However the file came, the spider sees one whole answer with status 200. */
  #asPage(note: FileNote, headers: HeaderRecord = note.headers, sent?: Download): Outcome {
    const request = sent?.response.request ?? requestOf(this.call.request);
    const response = new Response(note.url, { headers, request, file: { ...note.file } });
    noteAsked(response, this.call.request);
    return { type: "page", download: { wire: undefined, ...sent, response } };
  }
}

function responseOf(outcome: Outcome): Response | undefined {
  if (outcome.type === "page") return outcome.download.response;
  return outcome.type === "failed" ? outcome.error.response : undefined;
}

function failure(kind: FailureKind, message: string, response: Response): Outcome {
  return {
    type: "failed",
    error: new RequestError(kind, message, { request: response.request, response }),
  };
}

/** It removes the file at once, since the request is queued again in the same moment. */
function removing(path: string): () => void {
  return () => rmSync(path, { force: true });
}
