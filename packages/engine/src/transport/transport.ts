import type { FailureKind } from "@crawl/core";
import type { HeaderRecord } from "@crawl/core/internal";

/** One request, to be written to the wire at most once. */
export interface Exchange {
  readonly url: string;
  readonly method: string;
  /** By lower-case name. The transport adds only what concerns the connection and compression. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array | undefined;
  /** From the DNS look-up to the last byte. It does not run down while the body flows well. */
  readonly timeoutMs: number;
  /** `undefined` leaves the choice to the environment. */
  readonly proxy: string | false | undefined;
  /** Refuse loopback, private and link-local addresses. */
  readonly publicOnly: boolean;
  /** Ends the exchange at any stage, as `resend`. */
  readonly signal?: AbortSignal;
  /** Asked once there is a connection to write to. If `true`, nothing is written and it fails as `resend`. */
  isCalledOff?(): boolean;
  /** Called at most once, just after the request is written to a connected socket. */
  onSend(): void;
}

interface ResponseHead {
  /** The final status, never an interim one such as 103. */
  readonly status: number;
  readonly headers: HeaderRecord;
  /** It came from a public address, or from one that a proxy hides. */
  readonly isPublic: boolean;
}

/** A response whose head has come. Its body must be read or cancelled. */
export interface WireResponse extends ResponseHead {
  readonly body: BodyStream;
  /** The server's address, unless a proxy hides it. */
  readonly address?: string;
}

/** A response after `readBody`, as the cache keeps it. */
export interface WholeResponse extends ResponseHead {
  /** Decompressed. */
  readonly body: Uint8Array;
  /** The size of the body as it was sent. */
  readonly wireBytes: number;
}

export interface BodyLimit {
  /** Before and after decompression. */
  readonly maxBytes: number;
  /** Past `maxBytes`, give the body so far instead of failing, as robots.txt needs. */
  readonly truncate?: boolean;
}

/** A body's bytes as they were sent, still compressed. While nobody reads, the server is held back. */
export interface BodyStream {
  /** Starts the flow. Call it once. The reader may be called before this returns. */
  read(reader: BodyReader): void;
  /** The reader is not called until `resume`. Unless it is patient, the time-out keeps running. */
  pause(): void;
  resume(): void;
  /** Declines the rest, and saves the connection where it can. The reader is not called again. */
  cancel(): void;
}

/** Neither method may throw. */
export interface BodyReader {
  /** The time-out then bounds only the server's silence, however slow or long the body is. */
  readonly isPatient?: boolean;
  onData(chunk: Buffer): void;
  /** Called once and last. With no error, the body was whole. */
  onEnd(error?: TransportError): void;
}

/**
 * What a failure says about trying again.
 * - `never`: the same would happen.
 * - `later`: it may be temporary, and it may be a sign of overload. The server may have acted on it.
 * - `resend`: the fault was the connection's, not the site's, and sending again is safe. The next
 *   send will differ (a new socket, or HTTP/1.1).
 */
export type Recovery = "never" | "later" | "resend";

export class TransportError extends Error {
  override readonly name = "TransportError";

  constructor(
    readonly kind: FailureKind,
    readonly recovery: Recovery,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** The server ended the exchange because it is getting too many: HTTP/2's ENHANCE_YOUR_CALM. */
export class CalmDownError extends TransportError {
  constructor(recovery: Recovery) {
    super("connection", recovery, "The server asked for fewer requests (ENHANCE_YOUR_CALM).");
  }
}

export function asTransportError(error: unknown): TransportError {
  if (error instanceof TransportError) return error;
  const { code, name } = error as NodeJS.ErrnoException;
  const message = `The request could not be made (${code ?? name}).`;
  return new TransportError("protocol", "never", message, { cause: error });
}

/** Sends requests. It never repeats one and never follows a redirect: each send needs a permit. */
export interface Transport {
  /** Resolves when the head has come. Rejects only with a `TransportError`. */
  send(exchange: Exchange): Promise<WireResponse>;
  /** Fails whatever is in flight at once, and lets go of every socket. */
  close(): Promise<void>;
}
