import http2, { type ClientHttp2Session, type ClientHttp2Stream } from "node:http2";
import type { Socket } from "node:net";
import type { HeaderRecord } from "@crawl/core/internal";
import { trimmed } from "../../header-values.js";
import { MAX_HEADER_BYTES } from "../../limits.js";
import type { OpenSocket } from "../network/dialer.js";
import type { Transfer } from "../transfer.js";
import { CalmDownError, TransportError } from "../../transport.js";
import { brokenConnection, type Connection, type ConnectionOwner } from "./connection.js";

const { NGHTTP2_NO_ERROR, NGHTTP2_CANCEL, NGHTTP2_INTERNAL_ERROR } = http2.constants;
const { NGHTTP2_REFUSED_STREAM, NGHTTP2_HTTP_1_1_REQUIRED, NGHTTP2_ENHANCE_YOUR_CALM } =
  http2.constants;
/** With any other code, one side thinks that the other speaks the protocol wrongly. */
const ORDINARY_CODES = [
  NGHTTP2_NO_ERROR,
  NGHTTP2_CANCEL,
  NGHTTP2_INTERNAL_ERROR,
  NGHTTP2_REFUSED_STREAM,
];

/** What a server may send unread. 4 MiB allows 40 MB/s at a round trip of 100 ms. */
const STREAM_WINDOW_BYTES = 4 << 20;
const SESSION_WINDOW_BYTES = 16 << 20;

/**
 * HTTP/2 by Node's own client. undici's fails the streams that a graceful GOAWAY still allows,
 * and resends others without telling us.
 */
export class Http2Connection implements Connection {
  /** True once the server has said how many streams it takes; false if it goes before that. */
  readonly ready: Promise<boolean>;
  readonly #session: ClientHttp2Session;
  #streams = 0;
  #hasSettings = false;
  #hasAnswered = false;
  #isRetired = false;
  #isFaulty = false;
  #wantsCalm = false;
  /** From the server's GOAWAY: it has not acted on any later stream. */
  #lastStreamId = Infinity;
  readonly #noteError = ({ code }: NodeJS.ErrnoException): void => {
    this.#isFaulty ||= code === "ERR_HTTP2_ERROR";
  };

  constructor(
    readonly route: string,
    readonly opened: OpenSocket,
    private readonly owner: ConnectionOwner,
  ) {
    const { socket } = opened;
    const session = (this.#session = openSession(socket));
    session.setTimeout(owner.idleMs, () => this.#retire());
    session.once("remoteSettings", () => (this.#hasSettings = true));
    session.on("error", this.#noteError);
    session.on("goaway", (code: number, lastStreamId: number) => {
      this.#lastStreamId = lastStreamId;
      this.#wantsCalm ||= code === NGHTTP2_ENHANCE_YOUR_CALM;
      this.#isFaulty ||= !ORDINARY_CODES.includes(code);
      this.#retire();
    });
    this.ready = new Promise((resolve) => {
      session.once("remoteSettings", () => resolve(true));
      socket.once("close", () => resolve(false));
    });
  }

  canCarry(): boolean {
    if (this.#isRetired || this.#session.destroyed || this.opened.socket.destroyed) return false;
    const limit = this.#hasSettings ? this.#session.remoteSettings.maxConcurrentStreams : 1;
    return this.#streams < (limit ?? Infinity);
  }

  carry(transfer: Transfer): void {
    const {
      method,
      path,
      headers: { host, ...headers },
      body,
    } = transfer.outgoing;
    const stream = this.#session.request(
      { ":method": method, ":scheme": "https", ":authority": host, ":path": path, ...headers },
      { endStream: !body },
    );
    this.#streams++;
    transfer.onSend(setImmediate); // Node writes a session's frames at the end of the turn.
    if (body) stream.end(body);
    transfer.abandon = (hasTimedOut) => {
      // A paused stream would never close.
      stream.resume().close(NGHTTP2_CANCEL);
      if (!hasTimedOut) return;
      // The whole connection may be dead, and then no retry on it would fare better.
      if (!this.#hasAnswered) this.owner.downgrade(this.route);
      this.#retire();
      stream.destroy();
    };
    this.#read(stream, transfer, this.#hasAnswered);
  }

  destroy(): void {
    this.#session.destroy();
    this.opened.socket.destroy();
  }

  #read(stream: ClientHttp2Stream, transfer: Transfer, wasUsed: boolean): void {
    let wasEndedByServer = false;
    transfer.flow = stream;
    onEndByServer(stream, () => {
      wasEndedByServer = true;
      // The rest is in memory already, and a paused stream would lose it if the session closed.
      transfer.flow = undefined;
      stream.resume();
    });
    stream.on("response", ({ ":status": status = 0, ...headers }) => {
      this.#hasAnswered = true;
      transfer.onHead(status, trimmedHeaders(headers as HeaderRecord));
    });
    stream.on("data", (chunk: Buffer) => transfer.onData(chunk));
    stream.on("end", () => {
      const { missingBytes } = transfer;
      if (missingBytes === 0 || (wasEndedByServer && !(missingBytes > 0))) transfer.onEnd();
    });
    stream.on("error", this.#noteError);
    const id = stream.id ?? Infinity;
    stream.on("close", () => {
      transfer.abandon = undefined;
      if (transfer.isOpen) transfer.fail(this.#failureOf(transfer, id, stream.rstCode, wasUsed));
      if (--this.#streams > 0) return;
      if (this.#isRetired) this.destroy();
      else if (!this.opened.socket.destroyed) this.owner.onIdle(this);
    });
  }

  #failureOf(transfer: Transfer, id: number, code: number, wasUsed: boolean): TransportError {
    const isUnprocessed =
      id > this.#lastStreamId ||
      code === NGHTTP2_REFUSED_STREAM ||
      code === NGHTTP2_HTTP_1_1_REQUIRED;
    const isSafe = !transfer.hasHead && (isUnprocessed || transfer.isIdempotent);
    if (this.#wantsCalm) return new CalmDownError(isSafe ? "resend" : "later");
    const hasGoneAway = this.#lastStreamId < Infinity;
    const hasWorked = this.#hasAnswered || (hasGoneAway && this.#lastStreamId > 0 && isUnprocessed);
    const isFaulty = this.#isFaulty || !this.#hasSettings || !ORDINARY_CODES.includes(code);
    const isStale = wasUsed && (this.#session.destroyed || this.opened.socket.destroyed);

    if (isFaulty || !hasWorked) this.owner.downgrade(this.route);
    if (isFaulty || !hasWorked || isUnprocessed) this.#retire();
    if (isFaulty) {
      const message = "The server's HTTP/2 is faulty, so HTTP/1.1 is used from now on.";
      return new TransportError("protocol", isSafe ? "resend" : "later", message);
    }
    if (isSafe && isStale) this.owner.onStale(transfer);
    return brokenConnection(transfer, isSafe && (isUnprocessed || isStale) ? "resend" : "later");
  }

  /** Takes no more streams, and closes after the last. */
  #retire(): void {
    this.#isRetired = true;
    if (this.#streams === 0) this.destroy();
  }
}

/**
 * Node emits `end` also for a stream that was reset or whose session has gone. The one difference
 * is that it has then closed the stream before it pushes the end. No event tells them apart, so
 * `push` is wrapped, and the tests of bodies without a length would catch a change in Node.
 */
function onEndByServer(stream: ClientHttp2Stream, listener: () => void): void {
  const push = stream.push.bind(stream);
  stream.push = (chunk) => {
    if (chunk === null && !stream.closed && !stream.destroyed) listener();
    return push(chunk);
  };
}

/** As an HTTP/1 parser gives them. */
function trimmedHeaders(headers: HeaderRecord): HeaderRecord {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value = ""]) => [
      name,
      Array.isArray(value) ? value.map(trimmed) : trimmed(value),
    ]),
  );
}

function openSession(socket: Socket): ClientHttp2Session {
  const session = http2.connect("https://localhost", {
    createConnection: () => socket,
    maxHeaderListPairs: 4096,
    // Or a header with a space at its end is dropped, which browsers keep. Node 20 has no such option.
    ...({ strictFieldWhitespaceValidation: false } as object),
    // In megabytes. Set out of reach, since the flow-control windows bound memory.
    maxSessionMemory: 1024,
    settings: {
      enablePush: false,
      initialWindowSize: STREAM_WINDOW_BYTES,
      maxHeaderListSize: MAX_HEADER_BYTES,
    },
  });
  session.once(
    "connect",
    () => session.destroyed || session.setLocalWindowSize(SESSION_WINDOW_BYTES),
  );
  // While there is a transfer, its deadline keeps the process alive.
  session.unref();
  return session;
}
