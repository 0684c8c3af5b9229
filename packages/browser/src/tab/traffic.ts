import { hash } from "node:crypto";
import type { PageRequest } from "@crawl/engine/plugin";
import { within } from "../within.js";

/** A page that asks the same this often, and grows no larger, is polling. */
const MOST_REPEATS = 5;
/** The browser never reports the end of some requests, such as one whose body the page does not read. */
const UNREPORTED_AFTER_MS = 250;
/** Nor do all that it announces reach us. */
const UNSEEN_AFTER_MS = 2000;

/** What is known of all a page's requests for one thing. */
interface Repeats {
  count: number;
  wireMs: number;
}

/** A request from the time that the browser hands it over until it has its answer. */
export class OpenRequest {
  readonly controller = new AbortController();
  #sentAtMs: number | undefined;

  constructor(
    readonly url: string,
    readonly networkId: string | undefined,
    readonly repeats: Repeats,
  ) {}

  get isOnWire(): boolean {
    return this.#sentAtMs !== undefined;
  }

  /** With the earlier requests for the same thing, since a long poll is made again when it is answered. */
  get wireMs(): number {
    return this.repeats.wireMs + (this.isOnWire ? performance.now() - this.#sentAtMs! : 0);
  }

  onWire(isOnWire: boolean): void {
    this.repeats.wireMs = this.wireMs;
    this.#sentAtMs = isOnWire ? performance.now() : undefined;
  }
}

/** What a page is waiting for. */
export class Traffic {
  /** Goes up whenever a request begins or ends. */
  events = 0;
  /** The paths that it has asked for. A new one is a sign of progress. */
  readonly paths = new Set<string>();
  isPolling = false;

  readonly #open = new Set<OpenRequest>();
  /** By network id, with a time limit: on their way from the page to us, or back. */
  readonly #inBrowser = new Map<string, number>();
  readonly #repeats = new Map<string, Repeats>();
  /** Set while polls are put off. */
  #putOff: (() => void)[] | undefined;
  #onIdle: (() => void) | undefined;

  constructor(private readonly longPollMs: number) {}

  /** One of its requests waits for our limits, or for a retry. */
  get isHeld(): boolean {
    return [...this.#open].some((request) => !request.isOnWire);
  }

  /** A request that has gone unanswered for so long that it may never be answered. */
  get longPoll(): OpenRequest | undefined {
    return [...this.#open].find((request) => this.#isLongPoll(request));
  }

  /** It waits for nothing but long polls. */
  get isIdle(): boolean {
    const nowMs = performance.now();
    for (const [id, untilMs] of this.#inBrowser) if (untilMs < nowMs) this.#inBrowser.delete(id);
    return this.#inBrowser.size === 0 && [...this.#open].every((each) => this.#isLongPoll(each));
  }

  async idleWithin(limitMs: number): Promise<void> {
    if (!this.isIdle) await within(limitMs, new Promise<void>((wake) => (this.#onIdle = wake)));
  }

  /** The page has made a request. This word comes in order with what the page tells us. */
  announced(networkId: string): void {
    this.#inBrowser.set(networkId, performance.now() + UNSEEN_AFTER_MS);
    this.#changed();
  }

  /** The page has its answer, or has given the request up. */
  ended(networkId: string): void {
    this.#inBrowser.delete(networkId);
    for (const request of this.#open)
      if (request.networkId === networkId) request.controller.abort();
    this.#changed();
  }

  /** Counts a request as open. A poll may first have to wait, for as long as the page lives. */
  async begin(
    { kind, method, url, body }: Pick<PageRequest, "kind" | "method" | "url" | "body">,
    networkId: string | undefined,
  ): Promise<OpenRequest> {
    // Times and random numbers only serve to get past caches.
    const key = `${method} ${url.replace(/(?<=[?&=])(0\.\d{6,}|1\d{12})\b/g, "")} ${body && hash("sha1", body)}`;
    const repeats = this.#repeats.get(key) ?? { count: 0, wireMs: 0 };
    this.#repeats.set(key, repeats);
    if (networkId) this.#inBrowser.delete(networkId);
    if (kind !== "page" && ++repeats.count > MOST_REPEATS) {
      this.isPolling = true;
      if (this.#putOff) await new Promise<void>((resume) => this.#putOff!.push(resume));
    }
    const request = new OpenRequest(url, networkId, repeats);
    this.paths.add(url.split("?", 1)[0]!);
    this.#open.add(request);
    this.#changed();
    return request;
  }

  /** Its answer is about to go to the browser. */
  end(request: OpenRequest): void {
    const { networkId, controller } = request;
    this.#open.delete(request);
    if (networkId && !controller.signal.aborted)
      this.#inBrowser.set(networkId, performance.now() + UNREPORTED_AFTER_MS);
    this.#changed();
  }

  /** While time is being skipped, polls would reach the site far faster than from any browser. */
  putOffPolls(isPutOff: boolean): void {
    if (isPutOff) return void (this.#putOff ??= []);
    for (const resume of this.#putOff ?? []) resume();
    this.#putOff = undefined;
  }

  /** The page has grown, so what it repeated was no idle poll. */
  forgetRepeats(): void {
    this.#repeats.clear();
  }

  abortAll(): void {
    for (const { controller } of this.#open) controller.abort();
  }

  #isLongPoll(request: OpenRequest): boolean {
    return request.isOnWire && request.wireMs > this.longPollMs;
  }

  #changed(): void {
    this.events++;
    if (this.isIdle) this.#onIdle?.();
  }
}
