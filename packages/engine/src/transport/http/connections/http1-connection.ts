import type { Socket } from "node:net";
import type { OpenSocket } from "../network/dialer.js";
import type { Outgoing } from "../outgoing.js";
import type { Transfer } from "../transfer.js";
import { asTransportError } from "../../transport.js";
import { brokenConnection, type Connection, type ConnectionOwner } from "./connection.js";
import { Http1Parser } from "./http1-parser.js";

/**
 * A POST cannot be sent again, so it is kept off a socket that the server may be about to close.
 * Servers count their idle time-outs in whole seconds.
 */
const RECENTLY_USED_MS = 1000;

/** HTTP/1.1, one request at a time. */
export class Http1Connection implements Connection {
  readonly #socket: Socket;
  #exchange: { transfer: Transfer; parser: Http1Parser } | undefined;
  #answers = 0;
  #lastUsedMs = 0;
  readonly #abandon = (): void => this.destroy();

  constructor(
    readonly route: string,
    readonly opened: OpenSocket,
    private readonly owner: ConnectionOwner,
  ) {
    this.#socket = opened.socket
      .on("data", (bytes: Buffer) => this.#read(bytes))
      .on("end", () => this.#read(undefined))
      .on("timeout", () => this.destroy())
      .on("close", () => this.#onClose())
      .resume();
  }

  canCarry(transfer: Transfer): boolean {
    if (this.#exchange || this.#socket.destroyed) return false;
    return transfer.isIdempotent || performance.now() - this.#lastUsedMs < RECENTLY_USED_MS;
  }

  carry(transfer: Transfer): void {
    this.#exchange = { transfer, parser: new Http1Parser(transfer) };
    transfer.flow = this.#socket.ref().setTimeout(0);
    transfer.abandon = this.#abandon;
    // Some servers close after an answer without saying so. A moment's wait lets that be seen.
    const mayBeClosing = this.#answers === 1 || (this.#answers > 1 && !transfer.isIdempotent);
    if (mayBeClosing) setTimeout(() => this.#write(transfer), 1);
    else this.#write(transfer);
  }

  destroy(): void {
    this.#socket.destroy();
  }

  #write(transfer: Transfer): void {
    if (this.#socket.destroyed || !transfer.mayBeSent()) return;
    transfer.onSend();
    this.#socket.cork();
    this.#socket.write(headOf(transfer.outgoing), "latin1");
    if (transfer.outgoing.body) this.#socket.write(transfer.outgoing.body);
    this.#socket.uncork();
  }

  /** No bytes mean that the server has closed the connection in good order. */
  #read(bytes: Buffer | undefined): void {
    if (!this.#exchange || this.#exchange.transfer.isUnsent) return this.#readStray(bytes);
    const { transfer, parser } = this.#exchange;
    try {
      const rest = bytes ? parser.write(bytes) : parser.end();
      if (parser.isDone) this.#release(transfer, parser.keepAliveMs);
      if (parser.isDone || !bytes) this.#readStray(rest);
    } catch (error) {
      // On a used connection, this may be the tail of an earlier answer that misstated its length.
      if (this.#answers === 0 || parser.hasStatus) transfer.fail(asTransportError(error));
      this.destroy();
    }
  }

  /** A line end may follow an answer. Anything else could be taken for the next one. */
  #readStray(bytes: Buffer | undefined): void {
    if (!bytes || /\S/.test(bytes.toString("latin1"))) this.destroy();
  }

  #release(transfer: Transfer, keepAliveMs: number): void {
    this.#exchange = transfer.abandon = transfer.flow = undefined;
    this.#answers++;
    this.#lastUsedMs = performance.now();
    const idleMs = Math.min(this.owner.idleMs, keepAliveMs - RECENTLY_USED_MS);
    if (idleMs <= 0 || this.#socket.writableLength > 0) return this.destroy();
    this.#socket.resume().unref().setTimeout(idleMs);
    this.owner.onIdle(this);
  }

  #onClose(): void {
    const { transfer, parser } = this.#exchange ?? {};
    if (!transfer?.isOpen) return;
    const wasUsed = this.#answers > 0;
    if (wasUsed && transfer.isUnsent) return this.owner.place(transfer);
    const isStale = wasUsed && !parser!.hasStatus && transfer.isIdempotent;
    if (isStale) this.owner.onStale(transfer);
    transfer.fail(brokenConnection(transfer, isStale ? "resend" : "later", this.#socket.errored));
  }
}

function headOf({ method, path, headers }: Outgoing): string {
  let head = `${method} ${path} HTTP/1.1\r\n`;
  for (const name in headers) head += `${name}: ${headers[name]}\r\n`;
  return `${head}connection: keep-alive\r\n\r\n`;
}
