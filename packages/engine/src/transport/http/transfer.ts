import type { HeaderRecord } from "@crawl/core/internal";
import { LONGEST_TIMER_MS } from "../../lib/clock.js";
import { Chunks } from "./body/chunks.js";
import { decompress, isCompressed } from "./body/decompress.js";
import { isRedirect } from "./header-values.js";
import { isIdempotent } from "./idempotent.js";
import { bodyTooLarge } from "./limits.js";
import { isForwarded } from "./network/dialer.js";
import { proxyLoginError } from "./network/tunnel.js";
import type { Outgoing } from "./outgoing.js";
import {
  asTransportError,
  type Exchange,
  TransportError,
  type WireResponse,
} from "../transport.js";

/** A browser never reads a redirect's body. It is awaited this long, to save the connection. */
const REDIRECT_BODY_MS = 500;
const NO_BYTES = Buffer.alloc(0);

/**
 * One exchange under way. A connection tells it what happens on the wire, and it applies the
 * deadline and the size cap, which are thus the same whatever the protocol.
 */
export class Transfer {
  readonly outgoing: Outgoing;
  /** Set by whatever works on the transfer, to be called if it ends before that work does. */
  abandon: ((hasTimedOut: boolean) => void) | undefined;
  /** Set with the connection. */
  isPublic = false;

  readonly #exchange: Exchange;
  readonly #settle: (outcome: WireResponse | TransportError) => void;
  #deadline: NodeJS.Timeout;
  readonly #body = new Chunks();
  #stage: "connecting" | "sent" | "reading" | "decoding" | "settled" = "connecting";
  #isSendUntold = false;
  #status = 0;
  #headers: HeaderRecord = {};

  constructor(
    exchange: Exchange,
    outgoing: Outgoing,
    settle: (outcome: WireResponse | TransportError) => void,
  ) {
    this.#exchange = exchange;
    this.outgoing = outgoing;
    this.#settle = settle;
    this.#deadline = setTimeout(
      () => this.#timeOut(),
      Math.min(exchange.timeoutMs, LONGEST_TIMER_MS),
    );
  }

  get isUnsent(): boolean {
    return this.#stage === "connecting";
  }

  /** Whether it still wants anything from the wire. */
  get isOpen(): boolean {
    return this.#stage !== "decoding" && this.#stage !== "settled";
  }

  get hasHead(): boolean {
    return this.#status !== 0;
  }

  /** Whether sending it twice does no more than sending it once. */
  get isIdempotent(): boolean {
    return isIdempotent(this.outgoing.method);
  }

  /** Whether it is still to be written. Ask at the last moment. */
  mayBeSent(): boolean {
    if (this.isUnsent && this.#exchange.isCalledOff?.())
      this.fail(new TransportError("connection", "resend", "The request was called off."));
    return this.isUnsent;
  }

  /**
   * It is about to be written. The exchange is told `afterWrite`: if its time were taken first,
   * a pause of the process between the two would shorten the gap before the next request.
   */
  onSend(afterWrite: (tell: () => void) => void = queueMicrotask): void {
    if (!this.isUnsent) return;
    this.#stage = "sent";
    this.#isSendUntold = true;
    afterWrite(() => this.#tellOfSend());
  }

  onHead(status: number, headers: HeaderRecord): void {
    if (this.#stage !== "sent") return;
    this.#tellOfSend();
    const { url, proxy, method } = this.outgoing;
    if (status === 407 && proxy && isForwarded(url, proxy)) {
      return this.fail(proxyLoginError(proxy));
    }
    this.#stage = "reading";
    this.#status = status;
    this.#headers = headers;

    const { maxBytes, truncate } = this.#exchange;
    const isWanted = this.#exchange.onHeaders(status, headers);
    if (!isWanted || method === "HEAD" || status === 204 || status === 304) this.#succeed(NO_BYTES);
    else if (!truncate && Number(headers["content-length"]) > maxBytes) {
      this.fail(bodyTooLarge(maxBytes));
    } else if (isRedirect(status, headers)) {
      clearTimeout(this.#deadline);
      const waitMs = Math.min(REDIRECT_BODY_MS, this.#exchange.timeoutMs);
      this.#deadline = setTimeout(() => this.#succeed(NO_BYTES), waitMs);
    }
  }

  onData(chunk: Buffer): void {
    if (this.#stage !== "reading") return;
    this.#body.add(chunk);
    const { maxBytes, truncate } = this.#exchange;
    if (this.#body.length <= maxBytes) return;
    if (truncate) this.onEnd();
    else this.fail(bodyTooLarge(maxBytes));
  }

  onEnd(): void {
    if (this.#stage !== "reading") return;
    const { maxBytes, truncate = false } = this.#exchange;
    const isPartial = this.#body.length > maxBytes;
    const body = isPartial ? this.#body.join().subarray(0, maxBytes) : this.#body.join();
    if (!isCompressed(body, this.#headers)) return this.#succeed(body);

    this.#stage = "decoding";
    decompress(body, this.#headers, { maxBytes, truncate, isPartial }).then(
      (decoded) => this.#succeed(decoded),
      (error: unknown) => this.fail(asTransportError(error)),
    );
  }

  fail(error: TransportError): void {
    // No fault in a redirect's body matters.
    if (isRedirect(this.#status, this.#headers)) this.#succeed(NO_BYTES);
    else this.#finish(error);
  }

  #tellOfSend(): void {
    if (!this.#isSendUntold) return;
    this.#isSendUntold = false;
    this.#exchange.onSend();
  }

  #timeOut(): void {
    const waiting = this.isUnsent ? "connecting" : "waiting for an answer";
    const doing = this.hasHead ? "reading the body" : waiting;
    const seconds = this.#exchange.timeoutMs / 1000;
    const message = `Timed out after ${seconds} s, while ${doing}.`;
    const abandon = this.abandon;
    this.abandon = undefined;
    this.fail(new TransportError("timeout", "later", message));
    abandon?.(true);
  }

  #succeed(body: Buffer): void {
    const wireBytes = this.#body.length;
    const { isPublic } = this;
    this.#finish({ status: this.#status, headers: this.#headers, body, wireBytes, isPublic });
  }

  #finish(outcome: WireResponse | TransportError): void {
    if (this.#stage === "settled") return;
    this.#stage = "settled";
    this.#tellOfSend();
    clearTimeout(this.#deadline);
    // The rest of an unwanted body may be in the bytes being parsed, which saves the connection.
    if (this.abandon) queueMicrotask(() => this.abandon?.(false));
    this.#settle(outcome);
  }
}
