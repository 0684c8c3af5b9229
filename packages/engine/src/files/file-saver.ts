import { RequestError, Response } from "@crawl/core";
import { headerRecordOf, redactUrl, requestOf, type RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import type { Call } from "../fetch/call.js";
import type { Attempt, Outcome } from "../fetch/outcome.js";
import { hopTo } from "../fetch/redirect.js";
import { Stopped } from "../lib/ending.js";
import type { Uses } from "../store/run-parts.js";
import { removeAbandonedParts } from "./abandoned-parts.js";
import { cannotSave, isFaultOfPath, UnusablePath } from "./disk-errors.js";
import { FileAttempt, type FileAttemptParts } from "./file-attempt.js";
import { FileLocks } from "./file-locks.js";
import { SavedFiles, type SavedParts } from "./saved-files.js";
import { type Wanted, wantedBy } from "./wanted.js";

export type SaverParts = SavedParts &
  Omit<FileAttemptParts, "saved" | "furthest"> &
  Uses<"scheduler">;

/** Long enough for the requests that waited together, and too short for a signed URL to expire. */
const REDIRECT_SHARED_MS = 2000;

/** Lets all the requests for one file share one download. */
export class FileSaver {
  readonly #locks: FileLocks;
  readonly #parts: FileAttemptParts;
  /** Redirects and 404s, which the next request for the file need not ask for again. */
  readonly #answers = new LRUCache<string, { outcome: Outcome; atMs: number }>({
    maxSize: 16 << 20,
    sizeCalculation: ({ outcome }) =>
      2000 + (outcome.type === "failed" ? outcome.error.response!.body.length : 0),
  });
  /** By path: the file that this run has put there. */
  readonly #owners = new LRUCache<string, Wanted>({ max: 10_000 });
  readonly #counted = new LRUCache<string, "saved" | "failed">({ max: 10_000 });
  readonly #sweptFolders = new LRUCache<string, true>({ max: 10_000 });

  constructor(
    parts: SaverParts,
    private readonly send: Attempt,
  ) {
    this.#locks = new FileLocks(parts);
    this.#parts = {
      ...parts,
      saved: new SavedFiles(parts),
      furthest: new LRUCache({ max: 10_000 }),
    };
  }

  async attempt(call: Call): Promise<Outcome> {
    const { settings } = this.#parts;
    const locks = this.#locks;
    try {
      const wanted = await wantedBy(call.request);
      const save = (): Promise<Outcome> =>
        locks.alone(wanted.lockName, call, () => this.#save(call, wanted));
      // A lock costs a descriptor, so a flood of `this.fetch` takes only as many as can be sent.
      const outcome = await locks.inLine(wanted.id, 1, call, () =>
        locks.inLine(call.origin.name, settings.concurrentRequests, call, save),
      );
      if (outcome.type === "page") this.#count("saved", wanted);
      if (outcome.type === "failed") this.#count("failed", wanted);
      if (outcome.type === "redirect") {
        const { id, url } = wanted;
        outcome.next.file = { ...outcome.next.file, id, url, hopUrl: outcome.next.url };
      }
      return outcome;
    } catch (error) {
      return this.#failure(call.request, error);
    }
  }

  async #save(call: Call, wanted: Wanted): Promise<Outcome> {
    const { request } = call;
    const { clock } = this.#parts;
    await this.#sweepOnce(wanted.folder);
    const attempt = new FileAttempt(this.#parts, call, wanted, () =>
      this.#claimPath(request, wanted),
    );
    const mayShare = !request.dontFilter && (request.method ?? "GET") === "GET";
    const name = `${wanted.id} ${request.redirects?.length} ${request.url}`;
    const shared = mayShare && ((await attempt.reuse()) ?? this.#sharedAnswer(name, call));
    if (shared) return shared;

    const outcome = await attempt.download(this.send);
    const status = outcome.type === "failed" && outcome.error.response?.status;
    if (outcome.type === "redirect" || status === 404 || status === 410)
      this.#answers.set(name, { outcome, atMs: clock.now() });
    return outcome;
  }

  async #sweepOnce(folder: string): Promise<void> {
    if (this.#sweptFolders.get(folder)) return;
    this.#sweptFolders.set(folder, true);
    await removeAbandonedParts(folder);
  }

  /** A picture that every page shows is one file, and must not outweigh the others. */
  #count(fate: "saved" | "failed", { id }: Wanted): void {
    if (this.#counted.get(id) !== fate) this.#parts.stats.evidence.files[fate]++;
    this.#counted.set(id, fate);
  }

  #sharedAnswer(name: string, { request, isAlone }: Call): Outcome | undefined {
    const { outcome, atMs = 0 } = this.#answers.get(name) ?? {};
    if (outcome?.type === "failed") {
      const { kind, message, response: got } = outcome.error;
      const { url, status, body } = got!;
      const own = requestOf(request);
      const response = new Response(url, {
        status,
        body,
        headers: headerRecordOf(got!),
        request: own,
      });
      return { type: "failed", error: new RequestError(kind, message, { request: own, response }) };
    }
    const isFresh = this.#parts.clock.now() < atMs + REDIRECT_SHARED_MS;
    if (outcome?.type !== "redirect" || !isFresh || isAlone) return undefined;
    const { url, publicOnly = request.publicOnly, chainStart, file } = outcome.next;
    return {
      type: "redirect",
      next: { ...hopTo(new URL(url), request), publicOnly, chainStart, file },
    };
  }

  /** `saveTo: "files"`, without its slash, would otherwise keep only the last of its files. */
  #claimPath({ dontFilter }: RequestRecord, wanted: Wanted): void {
    if (!wanted.path) return;
    const owner = this.#owners.get(wanted.path) ?? wanted;
    if (owner.id === wanted.id || dontFilter) return void this.#owners.set(wanted.path, wanted);
    throw new UnusablePath(
      `This run has saved ${redactUrl(owner.url)} there. If a folder is meant, end saveTo with a slash`,
    );
  }

  #failure(request: RequestRecord, cause: unknown): Outcome {
    const { ending } = this.#parts;
    if (cause instanceof Stopped) throw cause;
    const error = cannotSave(request.saveTo!, cause);
    if (isFaultOfPath(cause)) {
      const details = { request: requestOf(request), cause };
      return { type: "failed", error: new RequestError("spider", error.message, details) };
    }
    ending.fail((cause as NodeJS.ErrnoException).syscall ? error : cause);
    throw new Stopped();
  }
}
