import { createRequire } from "node:module";
import type { Socket } from "node:net";
import type { HeaderRecord } from "@crawl/core/internal";
import type * as Undici from "undici";
import { headersTooLarge, MAX_HEADER_BYTES } from "../../limits.js";
import type { OpenSocket } from "../network/dialer.js";
import type { Transfer } from "../transfer.js";
import { asTransportError, TransportError } from "../../transport.js";
import { brokenConnection, type Connection, type ConnectionOwner } from "./connection.js";

// undici's index also loads fetch, WebSocket and much else, which takes three times as long.
// This path is not public, so package.json pins the exact version.
const Client = createRequire(import.meta.url)(
  "undici/lib/dispatcher/client.js",
) as typeof Undici.Client;

/**
 * A POST cannot be sent again, so it is kept off a socket that the server may be about to close.
 * Servers count their idle time-outs in whole seconds.
 */
const RECENTLY_USED_MS = 1000;

/**
 * HTTP/1.1 by undici, one request at a time. The client gets this one socket and can never open
 * another, so it cannot send anything again by itself.
 */
export class Http1Connection implements Connection, Undici.Dispatcher.DispatchHandler {
  readonly route: string;
  readonly isPublic: boolean;
  readonly address: string | undefined;
  readonly #socket: Socket;
  readonly #owner: ConnectionOwner;
  readonly #client: Undici.Client;
  readonly #abandon = (): void => this.destroy();
  #transfer: Transfer | undefined;
  #hasAnswerBegun = false;
  #lastUsedMs: number | undefined;

  constructor(route: string, { socket, isPublic, address }: OpenSocket, owner: ConnectionOwner) {
    this.route = route;
    this.isPublic = isPublic;
    this.address = address;
    this.#socket = socket;
    this.#owner = owner;
    // The origin is never used: the socket is open, and each request has its `host`.
    this.#client = new Client("http://localhost", {
      connect: (_options, callback) =>
        queueMicrotask(() => {
          if (socket.destroyed) callback(new Error("The socket has closed."), null);
          else callback(null, socket);
        }),
      maxHeaderSize: MAX_HEADER_BYTES,
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveTimeout: owner.idleMs,
      keepAliveMaxTimeout: owner.idleMs,
      keepAliveTimeoutThreshold: 1000,
    });
  }

  canCarry(transfer: Transfer): boolean {
    if (this.#transfer || this.#socket.destroyed) return false;
    return transfer.isIdempotent || performance.now() - this.#lastUsedMs! < RECENTLY_USED_MS;
  }

  carry(transfer: Transfer): void {
    this.#transfer = transfer;
    this.#hasAnswerBegun = false;
    transfer.abandon = this.#abandon;
    const { method, path, headers, body } = transfer.outgoing;
    this.#client.dispatch({ method, path, headers, body }, this);
  }

  destroy(): void {
    this.#socket.destroy();
  }

  onRequestStart(): void {
    this.#transfer?.onSend();
  }

  onResponseStarted(): void {
    this.#hasAnswerBegun = true;
  }

  onResponseStart(
    controller: Undici.Dispatcher.DispatchController,
    status: number,
    headers: HeaderRecord,
  ): void {
    if (status < 200 || !this.#transfer) return;
    this.#transfer.flow = controller;
    this.#transfer.onHead(status, headers);
  }

  onResponseData(_controller: unknown, chunk: Buffer): void {
    this.#transfer?.onData(chunk);
  }

  onResponseEnd(): void {
    const transfer = this.#release();
    // undici takes a reset for the end of a body that has no length.
    const { errored } = this.#socket;
    if (errored) return transfer?.fail(brokenConnection(transfer, "later", errored));
    this.#lastUsedMs = performance.now();
    if (!this.#socket.destroyed) this.#owner.onIdle(this);
    transfer?.onEnd();
  }

  onResponseError(_controller: unknown, error: NodeJS.ErrnoException): void {
    const transfer = this.#release();
    this.destroy();
    if (!transfer?.isOpen) return;
    const wasUsed = this.#lastUsedMs !== undefined;
    if (error.code === "UND_ERR_INVALID_ARG") transfer.fail(asTransportError(error));
    else if (error.code === "UND_ERR_HEADERS_OVERFLOW") transfer.fail(headersTooLarge());
    else if (wasUsed && transfer.isUnsent) this.#owner.place(transfer);
    else if (isRefusedByParser(error, transfer)) this.#failAsMalformed(transfer);
    else if (wasUsed && !this.#hasAnswerBegun && transfer.isIdempotent) {
      this.#owner.onStale(transfer);
      transfer.fail(brokenConnection(transfer, "resend", error));
    } else transfer.fail(brokenConnection(transfer, "later", error));
  }

  #release(): Transfer | undefined {
    const transfer = this.#transfer;
    this.#transfer = undefined;
    if (transfer) transfer.abandon = undefined;
    return transfer;
  }

  /** The parser's error is left out, since it quotes the answer, cookies and all. */
  #failAsMalformed(transfer: Transfer): void {
    this.#owner.downgrade(this.route, "lenient");
    const recovery = transfer.isIdempotent ? "resend" : "later";
    transfer.fail(new TransportError("protocol", recovery, "The answer is not well-formed HTTP."));
  }
}

/** undici uses the same few errors for an answer that is malformed and for one that is cut short. */
function isRefusedByParser(
  { name, code, message }: NodeJS.ErrnoException,
  transfer: Transfer,
): boolean {
  if (name === "HTTPParserError") return !message.includes("EOF");
  if (code === "UND_ERR_RES_CONTENT_LENGTH_MISMATCH") return !transfer.hasHead;
  return code === "UND_ERR_SOCKET" && message.startsWith("bad ") && !transfer.isUnsent;
}
