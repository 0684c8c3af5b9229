import type { HeaderRecord } from "@crawl/core/internal";
import { BodyPipe, type BodySource } from "../body-pipe.js";
import { isIdempotent } from "../idempotent.js";
import { Deadline } from "./deadline.js";
import { isForwarded, type OpenSocket } from "./network/dialer.js";
import { proxyLoginError } from "./network/tunnel.js";
import type { Outgoing } from "./outgoing.js";
import { type Exchange, TransportError, type WireResponse } from "../transport.js";

/**
 * The bytes a millisecond at which a body never times out. One of a declared length will end, so a poor
 * line is enough. Any other must outrun a radio stream, which is 40 at most and never ends.
 */
const GOOD_RATE = { declared: 8, undeclared: 48 };

/** How a transfer reports to the transport that made it. */
export interface TransferListener {
  resolve(response: WireResponse): void;
  reject(error: TransportError): void;
  onClose(): void;
}

/**
 * One exchange under way. A connection tells it what happens on the wire, and it applies the
 * deadline and feeds the body's stream, which are thus the same whatever the protocol.
 */
export class Transfer implements BodySource {
  /** Stops the dial or the read, if the transfer ends first. Set by whoever is doing that work. */
  abandon: ((hasTimedOut: boolean) => void) | undefined;
  /** Set by the connection before the head: how to hold back the server's bytes. */
  flow: { pause(): void; resume(): void } | undefined;
  /** Set with the connection. */
  peer: OpenSocket | undefined;
  /** How much of the declared length is still to come. NaN if the server declared none. */
  missingBytes = NaN;

  readonly #deadline: Deadline;
  #boundsOnlySilence = false;
  #isPaused = false;
  #body: BodyPipe | undefined;
  #stage: "connecting" | "sent" | "reading" | "closed" = "connecting";
  #isSendUnreported = false;

  constructor(
    private readonly exchange: Exchange,
    readonly outgoing: Outgoing,
    private readonly listener: TransferListener,
  ) {
    this.#deadline = new Deadline(exchange.timeoutMs, () => this.#timeOut());
    this.startDeadline();
    exchange.signal?.addEventListener("abort", () => this.#callOff());
  }

  /** The whole time-out runs from now. */
  startDeadline(): void {
    if (this.isOpen) this.#deadline.start();
  }

  stopDeadline(): void {
    this.#deadline.stop();
  }

  get isUnsent(): boolean {
    return this.#stage === "connecting";
  }

  /** Whether it still wants anything from the wire. */
  get isOpen(): boolean {
    return this.#stage !== "closed";
  }

  get hasHead(): boolean {
    return this.#body !== undefined;
  }

  /** Whether sending it twice does no more than sending it once. */
  get isIdempotent(): boolean {
    return isIdempotent(this.outgoing.method);
  }

  /** Whether it is still to be written. Ask at the last moment. */
  mayBeSent(): boolean {
    if (this.isUnsent && this.exchange.isCalledOff?.()) this.#callOff();
    return this.isUnsent;
  }

  /**
   * The request is about to be written. `Exchange.onSend` is called only after the write: if it
   * came first, a pause of the process between the two would shorten the gap to the next request.
   */
  onSend(afterWrite: (report: () => void) => void = queueMicrotask): void {
    if (!this.isUnsent) return;
    this.#stage = "sent";
    this.#isSendUnreported = true;
    afterWrite(() => this.#reportSend());
  }

  onHead(status: number, headers: HeaderRecord): void {
    if (this.#stage !== "sent") return;
    this.#reportSend();
    const { url, proxy, method } = this.outgoing;
    if (status === 407 && proxy && isForwarded(url, proxy)) {
      return this.fail(proxyLoginError(proxy));
    }
    this.#stage = "reading";
    this.missingBytes = Number(headers["content-length"]);
    this.#body = new BodyPipe(this);
    const { isPublic, address } = this.peer!;
    this.listener.resolve({ status, headers, isPublic, address, body: this.#body });
    if (method === "HEAD" || status === 204 || status === 304) this.onEnd();
  }

  onData(chunk: Buffer): void {
    if (this.#stage !== "reading") return;
    this.missingBytes -= chunk.length;
    const goodRate = Number.isNaN(this.missingBytes) ? GOOD_RATE.undeclared : GOOD_RATE.declared;
    this.#deadline.extend(this.#boundsOnlySilence ? Infinity : chunk.length / goodRate);
    this.#body!.write(chunk);
  }

  onEnd(): void {
    if (this.#stage !== "reading") return;
    this.#close();
    this.#body!.end();
  }

  fail(error: TransportError): void {
    if (!this.isOpen) return;
    this.#close();
    if (this.#body) this.#body.end(error);
    else this.listener.reject(error);
  }

  boundOnlySilence(): void {
    this.#boundsOnlySilence = true;
    this.#deadline.extend(Infinity);
  }

  pause(): void {
    this.#isPaused = true;
    this.flow?.pause();
  }

  resume(): void {
    if (this.#isPaused && this.#boundsOnlySilence) this.#deadline.extend(Infinity);
    this.#isPaused = false;
    this.flow?.resume();
  }

  cancel(): void {
    if (this.isOpen) this.#close();
  }

  #callOff(): void {
    this.fail(new TransportError("connection", "resend", "The request was called off."));
  }

  #reportSend(): void {
    if (!this.#isSendUnreported) return;
    this.#isSendUnreported = false;
    this.exchange.onSend();
  }

  #timeOut(): void {
    // The silence is the reader's doing, such as a slow disk's.
    if (this.#isPaused && this.#boundsOnlySilence) return this.startDeadline();
    const waiting = this.isUnsent ? "connecting" : "waiting for an answer";
    const doing = this.hasHead ? "reading the body" : waiting;
    const seconds = this.exchange.timeoutMs / 1000;
    const message = `Timed out after ${seconds} s${this.#boundsOnlySilence ? " of silence" : ""}, while ${doing}.`;
    const abandon = this.abandon;
    this.abandon = undefined;
    this.fail(new TransportError("timeout", "later", message));
    abandon?.(true);
  }

  #close(): void {
    this.#stage = "closed";
    this.#reportSend();
    this.stopDeadline();
    // The rest of an unwanted body may be in the bytes being parsed, which saves the connection.
    if (this.abandon) queueMicrotask(() => this.abandon?.(false));
    this.listener.onClose();
  }
}
