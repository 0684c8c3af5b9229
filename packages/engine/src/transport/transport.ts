import type { FailureKind } from "@crawl/core";
import type { HeaderRecord } from "@crawl/core/internal";

/** One request, to be written to the wire at most once. */
export interface Exchange {
  readonly url: string;
  readonly method: string;
  /** By lower-case name. The transport adds only what concerns the connection and compression. */
  readonly headers: Readonly<Record<string, string>>;
  readonly body: Uint8Array | undefined;
  /** For everything from the DNS look-up to the last byte. */
  readonly timeoutMs: number;
  /** Before and after decompression. */
  readonly maxBytes: number;
  /** Past `maxBytes`, give the body so far instead of failing, as robots.txt needs. */
  readonly truncate?: boolean;
  /** `undefined` leaves the choice to the environment. */
  readonly proxy: string | false | undefined;
  /** Refuse loopback, private and link-local addresses. */
  readonly publicOnly: boolean;
  /** Asked once there is a connection to write to. `true` fails it with the recovery `resend`. */
  isCalledOff?(): boolean;
  /** Called at most once, just after the request is written to a connected socket. */
  onSend(): void;
  /** Called with the final status and headers. `false` declines the body, which is then empty. */
  onHeaders(status: number, headers: HeaderRecord): boolean;
}

export interface WireResponse {
  readonly status: number;
  readonly headers: HeaderRecord;
  /** Whole and decompressed. */
  readonly body: Uint8Array;
  /** The size of the body as it was sent. */
  readonly wireBytes: number;
  /** It came from a public address, or from one that a proxy hides. */
  readonly isPublic: boolean;
}

/**
 * What a failure says about trying again.
 * - `never`: the same would happen.
 * - `later`: it may pass, and it may be a sign of overload. The server may have acted on it.
 * - `resend`: the fault was the connection's, not the site's, and sending again is safe. The next
 *   send will differ (a new socket, HTTP/1.1, a lenient parser).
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

export function asTransportError(error: unknown): TransportError {
  if (error instanceof TransportError) return error;
  const { code, name } = error as NodeJS.ErrnoException;
  const message = `The request could not be made (${code ?? name}).`;
  return new TransportError("protocol", "never", message, { cause: error });
}

/** Sends requests. It never repeats one and never follows a redirect: those must pass the gate. */
export interface Transport {
  /** Rejects only with a `TransportError`. */
  send(exchange: Exchange): Promise<WireResponse>;
  /** Fails whatever is in flight at once, and lets go of every socket. */
  close(): Promise<void>;
}
