import { setTimeout as sleep } from "node:timers/promises";
import { crc32 } from "node:zlib";
import { ignore, within } from "../within.js";
import { Repeats } from "./repeats.js";

/** The browser never reports the end of some requests, such as one whose body the page does not read. */
const UNREPORTED_AFTER_MS = 250;
/** Nor do all that it announces reach us. */
const UNSEEN_AFTER_MS = 2000;
/** More requests for one path may be a poll with a counter in its query. */
const FEW = 10;
const LEAST_SLEEP_MS = 50;

/** A request from the time that the browser hands it over until it has its answer. */
export interface OpenRequest {
  readonly url: string;
  readonly networkId: string | undefined;
  readonly repeats: Repeats;
  readonly controller: AbortController;
  /** Only while it is on the wire. At any other time we are holding it back. */
  sentAtMs?: number;
}

/** What a page is waiting for. */
export class Traffic {
  /** Goes up whenever a request begins or ends. */
  events = 0;
  /** The checksums of its answers. A new one is a sign of progress. */
  readonly answers = new Set<number>();
  /** It keeps asking for the same thing, and has not grown by it. */
  isPolling = false;

  readonly #open = new Set<OpenRequest>();
  /** Idle polls that wait for their turn. */
  readonly #putOff = new Set<OpenRequest>();
  /** By network id, with a time limit: on their way from the page to us, or back. */
  readonly #inBrowser = new Map<string, number>();
  readonly #repeats = new Map<string, Repeats>();
  readonly #countByPath = new Map<string, number>();
  /** By network id: how many answers the page had seen when it made the request. */
  readonly #rounds = new Map<string, number>();
  /** Answered before the page announced them, so their rounds are not known yet. */
  readonly #uncounted: { request: OpenRequest; checksum: number }[] = [];
  #answersSeen = 0;
  #heldMs = 0;
  #heldSinceMs: number | undefined;
  #onIdle: (() => void) | undefined;

  constructor(private readonly longPollMs: number) {}

  /** For how long, in all, one of its requests has waited for our limits or for a retry. */
  get heldMs(): number {
    const nowMs = performance.now();
    return this.#heldMs + nowMs - (this.#heldSinceMs ?? nowMs);
  }

  get hasPutOff(): boolean {
    return this.#putOff.size > 0;
  }

  /** A request that has gone unanswered for so long that it may never be answered. */
  get longPoll(): OpenRequest | undefined {
    return [...this.#open].find((request) => this.#isLongPoll(request));
  }

  /** It waits for something that it has not been asking for all along. */
  get awaitsNews(): boolean {
    const isNew = ({ url }: OpenRequest): boolean => this.#countByPath.get(pathOf(url))! <= FEW;
    return [...this.#open].some((request) => isNew(request) && !this.#isLongPoll(request));
  }

  /** It waits for nothing but polls. */
  get isIdle(): boolean {
    const nowMs = performance.now();
    for (const [id, untilMs] of this.#inBrowser) if (untilMs < nowMs) this.#inBrowser.delete(id);
    return this.#inBrowser.size === 0 && [...this.#open].every((each) => this.#isLongPoll(each));
  }

  async idleWithin(limitMs: number): Promise<void> {
    if (!this.isIdle) await within(limitMs, new Promise<void>((wake) => (this.#onIdle = wake)));
  }

  /** The page has made a request. This word comes in order with the page's answers to us. */
  announced(networkId: string): void {
    this.#rounds.set(networkId, this.#answersSeen);
    this.#inBrowser.set(networkId, performance.now() + UNSEEN_AFTER_MS);
    this.#changed();
  }

  /** The page has the head of an answer, or more of its body. */
  heard(networkId: string): void {
    this.#answersSeen++;
    if (this.#inBrowser.has(networkId))
      this.#inBrowser.set(networkId, performance.now() + UNREPORTED_AFTER_MS);
  }

  /** The page has its answer, or has given the request up. */
  ended(networkId: string): void {
    this.#answersSeen++;
    this.#inBrowser.delete(networkId);
    for (const request of [...this.#open, ...this.#putOff])
      if (request.networkId === networkId) request.controller.abort();
    this.#changed();
  }

  /** Counts a request as open. An idle poll must first wait for its turn. */
  async begin(url: string, subject: string, networkId: string | undefined): Promise<OpenRequest> {
    const repeats = this.#repeats.get(subject) ?? new Repeats();
    const request = { url, networkId, repeats, controller: new AbortController() };
    this.#repeats.set(subject, repeats);
    if (networkId) this.#inBrowser.delete(networkId);
    await this.#awaitTurn(request);
    this.#countByPath.set(pathOf(url), (this.#countByPath.get(pathOf(url)) ?? 0) + 1);
    this.#open.add(request);
    this.#changed();
    return request;
  }

  setOnWire(request: OpenRequest, isOnWire: boolean): void {
    const nowMs = performance.now();
    request.repeats.wireMs += nowMs - (request.sentAtMs ?? nowMs);
    request.sentAtMs = isOnWire ? nowMs : undefined;
    this.#timeHold();
  }

  /** Its answer is about to go to the browser. */
  end(request: OpenRequest, body: Uint8Array | undefined): void {
    const { networkId, controller } = request;
    const isAnnounced = this.#rounds.has(networkId ?? "");
    const checksum = crc32(body ?? "");
    this.#open.delete(request);
    this.answers.add(checksum);
    if (isAnnounced) this.#count(request, checksum);
    else this.#uncounted.push({ request, checksum });
    // On a busy machine an answer is slow to arrive. The page says when it has one that it announced.
    const limitMs = isAnnounced ? UNSEEN_AFTER_MS : UNREPORTED_AFTER_MS;
    if (networkId && !controller.signal.aborted)
      this.#inBrowser.set(networkId, performance.now() + limitMs);
    this.#changed();
  }

  /**
   * Waits for the page's reply to a question just asked. By then it has announced each request that
   * was answered before, unless that came from a worker, which announces none.
   */
  async catchUp<Reply>(asking: Promise<Reply>): Promise<Reply> {
    const answered = this.#uncounted.splice(0);
    const reply = await asking;
    for (const { request, checksum } of answered) this.#count(request, checksum);
    return reply;
  }

  /** The page has grown, so what it repeated was no idle poll. */
  forgetRepeats(): void {
    this.#repeats.clear();
    this.isPolling = false;
  }

  abortAll(): void {
    for (const { controller } of [...this.#open, ...this.#putOff]) controller.abort();
  }

  /** Time in which the page is held does not count, or its polls would keep it held. */
  async #awaitTurn(request: OpenRequest): Promise<void> {
    const { signal } = request.controller;
    const nowMs = (): number => performance.now() - this.heldMs;
    const atMs = request.repeats.takeTurn(nowMs());
    while (nowMs() + 1 < atMs && !signal.aborted) {
      this.#putOff.add(request);
      await sleep(Math.max(atMs - nowMs(), LEAST_SLEEP_MS), undefined, { signal }).catch(ignore);
    }
    this.#putOff.delete(request);
  }

  #count({ networkId, repeats }: OpenRequest, checksum: number): void {
    repeats.answered(checksum, this.#rounds.get(networkId ?? ""));
    this.isPolling ||= repeats.isPoll;
  }

  #isLongPoll({ sentAtMs, repeats }: OpenRequest): boolean {
    return (
      sentAtMs !== undefined && repeats.wireMs + performance.now() - sentAtMs > this.longPollMs
    );
  }

  #changed(): void {
    this.events++;
    this.#timeHold();
    if (this.isIdle) this.#onIdle?.();
  }

  #timeHold(): void {
    const isHeld = [...this.#open].some(({ sentAtMs }) => sentAtMs === undefined);
    this.#heldMs = this.heldMs;
    this.#heldSinceMs = isHeld ? performance.now() : undefined;
  }
}

function pathOf(url: string): string {
  return url.split("?", 1)[0]!;
}
