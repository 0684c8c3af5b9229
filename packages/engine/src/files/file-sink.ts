import type { RequestRecord } from "@crawl/core/internal";
import type { BodySink, Received } from "../fetch/call.js";
import type { FileProgress } from "../stats/activities.js";
import type { FileNote } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import { decompress } from "../transport/body/decompress.js";
import { bodyTooLarge } from "../transport/limits.js";
import { type Exchange, TransportError, type WireResponse } from "../transport/transport.js";
import { batchesOf, oneByOne, sizeOf, startingWith } from "./batches.js";
import { codingsOf, decoded } from "./decode.js";
import { cannotSave } from "./disk-errors.js";
import { PartialFile } from "./partial-file.js";
import type { StandIns } from "./stand-ins.js";
import {
  conditionalHeaders,
  isSameVersion,
  rangeHeaders,
  sourceOf,
  type Span,
  spanOf,
  versionOf,
} from "./versions.js";

const DEFAULT_MAX_BYTES = 16 * 2 ** 30;
/** Nearly every block page and login page is smaller. */
const MOST_PAGE_BYTES = 1 << 20;
const NO_BYTES = new Uint8Array();

export type SinkParts = Uses<"settings" | "clock" | "ending" | "activities">;

interface Task {
  readonly request: RequestRecord;
  readonly part: PartialFile;
  /** The file as it is on disk, from an earlier pass. */
  readonly earlier: FileNote | undefined;
  readonly standIns: StandIns;
}

/** Takes the body of one attempt to disk. The file gets its name only once the steps above accept the answer. */
export class FileSink implements BodySink {
  /** What the last send asked for. */
  asked: "whole" | "rest" | "ifChanged" | "ownRange" = "whole";
  /** The file, if the last answer completed it. */
  whole: PartialFile | undefined;
  /** Bytes were added to those of an earlier attempt. */
  hasCarriedOn = false;
  readonly maxBytes: number;

  readonly #plain: PartialFile;
  #url = "";
  #isGet = true;
  #isReceiving = false;

  constructor(
    private readonly parts: SinkParts,
    private readonly task: Task,
  ) {
    this.maxBytes = task.request.maxResponseSize ?? DEFAULT_MAX_BYTES;
    this.#plain = new PartialFile(`${task.part.path}.plain`);
  }

  headersFor({ url, method, headers }: Exchange): Record<string, string> {
    const { part, earlier } = this.task;
    [this.#url, this.#isGet] = [url, method === "GET"];
    let own: Record<string, string> = {};
    this.asked = "range" in headers ? "ownRange" : "whole";
    if (this.asked === "whole" && this.#isGet) {
      if (part.bytes > 0 && part.version?.source === sourceOf(url))
        [this.asked, own] = ["rest", rangeHeaders(part.version, part.bytes)];
      else if (earlier) own = conditionalHeaders(earlier, url);
      if ("if-none-match" in own || "if-modified-since" in own) this.asked = "ifChanged";
    }
    // Ranges and sizes count the bytes as they are sent.
    return { ...headers, "accept-encoding": "identity", ...own };
  }

  async receive(head: WireResponse, onFlowing: () => void): Promise<Received> {
    const { activities, clock } = this.parts;
    if (this.#isReceiving) {
      head.body.cancel();
      throw new TransportError(
        "spider",
        "never",
        "A middleware sent one file's request twice at once.",
      );
    }
    [this.#isReceiving, this.whole] = [true, undefined];
    const url = this.task.request.url;
    const progress: FileProgress = { url, sinceMs: clock.now(), startBytes: 0, newBytes: 0 };
    activities.files.add(progress);
    try {
      const body = await this.#read(head, progress, onFlowing);
      return { body: body ?? NO_BYTES, wireBytes: progress.newBytes, isStreamed: !body };
    } catch (error) {
      throw await this.#failure(error);
    } finally {
      head.body.cancel();
      activities.files.delete(progress);
      this.#isReceiving = false;
    }
  }

  /** Removes all that is of no use to a later attempt. */
  async tidy(): Promise<void> {
    const { part } = this.task;
    if (!part.version || part.bytes === 0) await part.discard();
    await this.#plain.discard();
  }

  /** Gives the body if it may be a page. That stays in memory, where it cannot harm what has come so far. */
  async #read(
    head: WireResponse,
    progress: FileProgress,
    onFlowing: () => void,
  ): Promise<Uint8Array | undefined> {
    const { headers } = head;
    const span = spanOf(this.asked === "ownRange" ? { ...head, status: 200 } : head);
    if ((span?.totalBytes ?? 0) > this.maxBytes) throw bodyTooLarge(this.maxBytes);
    [progress.startBytes, progress.totalBytes] = [span?.start ?? 0, span?.totalBytes];

    const batches = this.#counted(batchesOf(head.body), progress);
    const first: Buffer[] = [];
    const { standIns } = this.task;
    const isDoubted = head.status !== 206 && standIns.mayBeOne(headers);
    while (isDoubted && progress.newBytes <= MOST_PAGE_BYTES) {
      const { done, value } = await batches.next();
      if (done) return this.#asPage(Buffer.concat(first), head);
      for (const chunk of value) first.push(chunk);
    }
    const refusal = isDoubted && standIns.refusalOf(headers, Buffer.concat(first));
    if (refusal) throw new TransportError("blocked", "never", refusal);
    onFlowing();
    if (await this.#write(head, span, startingWith(first, batches))) await this.#finish(head);
    return undefined;
  }

  async #asPage(sent: Buffer, { headers }: WireResponse): Promise<Uint8Array> {
    if (sent.length > this.maxBytes) throw bodyTooLarge(this.maxBytes);
    if (codingsOf(headers).length === 0) return sent;
    const maxBytes = Math.min(this.maxBytes, this.parts.settings.maxResponseSize);
    return decompress(sent, headers, { maxBytes, isPartial: false });
  }

  /** Tells whether the file is whole. If not, there is more to ask for at once. */
  async #write(
    head: WireResponse,
    span: Span | undefined,
    batches: AsyncIterable<Buffer[]>,
  ): Promise<boolean> {
    const { part } = this.task;
    const heldBytes = part.bytes;
    const isResumable = span && this.#isGet && this.asked !== "ownRange";
    const version = isResumable ? versionOf(this.#url, head.headers, span) : undefined;
    const isJoined =
      head.status === 206 &&
      span &&
      span.start <= heldBytes &&
      isSameVersion(part.version, version);
    if (!span || (!isJoined && span.start > 0)) {
      const message = "The server sent a part of the file that was not asked for.";
      if (this.asked !== "rest") throw new TransportError("protocol", "later", message);
      await part.discard();
      return false;
    }

    if (!isJoined) await part.restart(version);
    try {
      await part.write(batches, span.start, this.maxBytes);
    } finally {
      this.hasCarriedOn ||= Boolean(isJoined) && part.bytes > heldBytes;
    }
    const { end = part.bytes, totalBytes = part.bytes } = span;
    if (head.status !== 206 || part.bytes === totalBytes) return true;
    // Some servers give a large file only in pieces.
    if (this.hasCarriedOn && part.bytes === end) return false;
    throw new TransportError("connection", "later", "The server sent only a part of the file.");
  }

  async #finish({ headers }: WireResponse): Promise<void> {
    const { part, standIns } = this.task;
    const { signal } = this.parts.ending;
    const isArchive = standIns.isArchive(headers);
    const chunks =
      codingsOf(headers).length > 0 ? await decoded(part.path, headers, isArchive) : undefined;
    if (chunks) {
      await this.#plain.restart();
      await this.#plain.write(oneByOne(chunks, signal), 0, this.maxBytes);
    }
    const whole = chunks ? this.#plain : part;
    await whole.sha256(signal);
    this.whole = whole;
  }

  async *#counted(
    batches: AsyncIterable<Buffer[]>,
    progress: FileProgress,
  ): AsyncGenerator<Buffer[], void> {
    for await (const batch of batches) {
      progress.newBytes += sizeOf(batch);
      this.parts.activities.touch();
      yield batch;
    }
  }

  /** A fault of the disk ends the crawl, so that neither a middleware nor a `catch` can hide it. */
  async #failure(error: unknown): Promise<unknown> {
    const { ending } = this.parts;
    if (ending.signal.aborted) return ending.signal.reason;
    if (error instanceof TransportError) {
      if (error.kind === "protocol" || error.kind === "tooLarge") await this.task.part.discard();
      return error;
    }
    if ((error as NodeJS.ErrnoException).code === "ENOENT")
      return new TransportError(
        "connection",
        "later",
        "Another program removed the unfinished file.",
      );
    ending.fail(cannotSave(this.task.request.saveTo!, error));
    return ending.signal.reason;
  }
}
