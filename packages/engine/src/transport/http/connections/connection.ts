import type { OpenSocket } from "../network/dialer.js";
import type { Transfer } from "../transfer.js";
import { type Recovery, TransportError } from "../../transport.js";

/** A socket and the protocol that is spoken on it. */
export interface Connection {
  readonly route: string;
  readonly opened: OpenSocket;
  /** Whether this transfer could be written now. */
  canCarry(transfer: Transfer): boolean;
  carry(transfer: Transfer): void;
  destroy(): void;
}

/** What a connection needs from the pool that it is in. */
export interface ConnectionOwner {
  /** How long a connection is kept with nothing to carry. */
  readonly idleMs: number;
  onIdle(connection: Connection): void;
  /** The connection died before the transfer was written, so another one can take it. */
  place(transfer: Transfer): void;
  /** The transfer's URL must not be sent on a used connection next time. */
  onStale(transfer: Transfer): void;
  /** The route gets HTTP/1.1 for a while. */
  downgrade(route: string): void;
}

/** The error for a connection that ended before its answer did. */
export function brokenConnection(
  transfer: Transfer,
  recovery: Recovery,
  cause?: NodeJS.ErrnoException | null,
): TransportError {
  const when = transfer.hasHead ? "before the end of the body" : "without an answer";
  const code = cause?.code?.startsWith("E") ? ` (${cause.code})` : "";
  return new TransportError("connection", recovery, `The connection closed ${when}${code}.`, {
    cause,
  });
}
