import { HEADER_NAME, type HeaderRecord } from "@crawl/core/internal";
import { membersOf, trimmed } from "../../header-values.js";
import { headersTooLarge, MAX_HEADER_BYTES } from "../../limits.js";
import { TransportError } from "../../transport.js";

export interface AnswerListener {
  onHead(status: number, headers: HeaderRecord): void;
  onData(chunk: Buffer): void;
  onEnd(): void;
}

const STATUS_LINE = /^.{0,4}HTTP(?:\/\S*)?\s+([1-9]\d\d)(?!\d)/is;
const LINE_FEED = 10;
const UNFIT = /[\0\r]/;

/** Reads one HTTP/1.x answer as forgivingly as a browser. Node's and undici's parsers refuse many of those. */
export class Http1Parser {
  /** How long the server will keep the connection afterwards. 0 if it is not to be used again. */
  keepAliveMs = 0;

  #state: "status" | "headers" | "chunkSize" | "chunk" | "counted" | "untilClose" | "done" =
    "status";
  #status = 0;
  #headerLines: string[] = [];
  #line = "";
  /** The bytes of lines since the last data. */
  #lineBytes = 0;
  #remainingBytes = 0;

  constructor(private readonly listener: AnswerListener) {}

  get hasStatus(): boolean {
    return this.#status > 0;
  }

  get isDone(): boolean {
    return this.#state === "done";
  }

  /** Gives the bytes after the answer. Throws a `TransportError` at what even a browser would refuse. */
  write(bytes: Buffer): Buffer {
    let at = 0;
    while (at < bytes.length && !this.isDone)
      at += this.#remainingBytes > 0 ? this.#readData(bytes, at) : this.#readLine(bytes, at);
    return bytes.subarray(at);
  }

  /** The server has closed the connection in good order. */
  end(): undefined {
    if (this.#state === "untilClose") this.#finish();
    else if (this.#state === "status" && this.#line && !/HTTP/i.test(this.#line)) throw notHttp();
  }

  #readData(bytes: Buffer, at: number): number {
    const data = bytes.subarray(at, Math.min(at + this.#remainingBytes, bytes.length));
    this.#remainingBytes -= data.length;
    this.#lineBytes = 0;
    this.listener.onData(data);
    if (this.#remainingBytes === 0) {
      if (this.#state === "chunk") this.#state = "chunkSize";
      else this.#finish();
    }
    return data.length;
  }

  #readLine(bytes: Buffer, at: number): number {
    const end = bytes.indexOf(LINE_FEED, at);
    const used = (end < 0 ? bytes.length : end + 1) - at;
    this.#lineBytes += used;
    if (this.#lineBytes > MAX_HEADER_BYTES) throw headersTooLarge();
    this.#line += bytes.toString("latin1", at, at + used);
    if (end < 0) return used;

    const line = this.#line.slice(0, this.#line.endsWith("\r\n") ? -2 : -1);
    this.#line = "";
    if (this.#state === "headers") this.#onHeaderLine(line);
    else if (line.trim() === "") return used;
    else if (this.#state === "status") this.#onStatusLine(line);
    else this.#onChunkSize(line);
    return used;
  }

  #onStatusLine(line: string): void {
    this.#status = Number(STATUS_LINE.exec(line)?.[1]);
    if (!this.#status) throw notHttp();
    this.keepAliveMs = line.startsWith("HTTP/1.1") ? Infinity : 0;
    this.#headerLines = [];
    this.#state = "headers";
  }

  #onHeaderLine(line: string): void {
    const lines = this.#headerLines;
    if (/^[ \t]/.test(line) && lines.length > 0) lines.push(`${lines.pop()} ${trimmed(line)}`);
    else if (line !== "") lines.push(line);
    else if (this.#status < 200) this.#state = "status";
    else this.#beginBody(headersOf(lines));
  }

  #beginBody(headers: HeaderRecord): void {
    const isChunked = membersOf(headers["transfer-encoding"]).includes("chunked");
    const isAmbiguous = isChunked && "content-length" in headers;
    const wishes = membersOf(headers.connection);
    if (wishes.includes("keep-alive")) this.keepAliveMs = Infinity;
    if (isAmbiguous || wishes.includes("close")) this.keepAliveMs = 0;
    const seconds = /timeout=(\d+)/i.exec(String(headers["keep-alive"]))?.[1];
    if (seconds && this.keepAliveMs) this.keepAliveMs = 1000 * Number(seconds);
    const length = isChunked ? undefined : lengthOf(headers);
    if (length === undefined) delete headers["content-length"];
    else headers["content-length"] = String(length);
    this.listener.onHead(this.#status, headers);

    if (length === 0 || this.#status === 204 || this.#status === 304) this.#finish();
    else if (isChunked) this.#state = "chunkSize";
    else {
      this.#state = length === undefined ? "untilClose" : "counted";
      this.#remainingBytes = length ?? Infinity;
    }
  }

  #onChunkSize(line: string): void {
    const digits = /^\s*([\da-f]+)\s*(;|$)/i.exec(line)?.[1];
    if (digits === undefined) throw malformed("a chunk of its body has no size");
    this.#remainingBytes = Number.parseInt(digits, 16);
    if (this.#remainingBytes === 0) this.#finish();
    else this.#state = "chunk";
  }

  #finish(): void {
    this.#state = "done";
    this.listener.onEnd();
  }
}

/** Lines that are no header are left out, and so are the bytes that `Headers` would throw at. */
function headersOf(lines: readonly string[]): HeaderRecord {
  const values = new Map<string, string | string[]>();
  for (const line of lines) {
    const colon = line.indexOf(":");
    const name = line.slice(0, colon).trim().toLowerCase();
    if (colon < 0 || !HEADER_NAME.test(name)) continue;
    const written = line.slice(colon + 1);
    const value = trimmed(UNFIT.test(written) ? written.split(UNFIT).join(" ") : written);
    const earlier = values.get(name);
    if (Array.isArray(earlier)) earlier.push(value);
    else values.set(name, earlier === undefined ? value : [earlier, value]);
  }
  return Object.fromEntries(values);
}

function lengthOf(headers: HeaderRecord): number | undefined {
  const [length = "", ...others] = new Set(membersOf(headers["content-length"]));
  if (others.length > 0) throw malformed("its Content-Length headers disagree");
  return /^\d+$/.test(length) ? Number(length) : undefined;
}

function notHttp(): TransportError {
  return malformed("it does not begin with a status line");
}

function malformed(reason: string): TransportError {
  return new TransportError("protocol", "never", `The answer is not HTTP: ${reason}.`);
}
