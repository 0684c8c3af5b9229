import type { FailureKind } from "../request/request-error.js";

/** The requests under way in a throttle's scope. */
export interface Load {
  /** Requests that were let through and have not been answered. */
  readonly inFlight: number;
  /** Those of them that are still connecting. They count as being sent now. */
  readonly unsent: number;
}

/** How one send ended. */
export interface Answer {
  /** The URL that was asked for. */
  readonly url: string;
  /** When the answer came, or the send failed. */
  readonly nowMs: number;
  /** When it was written to the socket, or let through if it never was. */
  readonly sentAtMs: number;
  /** From the write to the response's headers, or to the failure. */
  readonly latencyMs: number;
  /** The most of `latencyMs` that may be due to this process's own busy event loop. */
  readonly ownLagMs: number;
  /** Absent when no response came. */
  readonly status?: number;
  /** Why no response came. */
  readonly failure?: FailureKind;
  /** The response's headers, by lower-case name. Repeated ones are joined by commas. */
  readonly headers: Readonly<Record<string, string | undefined>>;
  /** The spider's `isBlocked` took the response for a refusal. */
  readonly blocked: boolean;
  /** The other requests still under way. */
  readonly load: Load;
}

/**
 * A limit, as arithmetic: no I/O and no timers. All that it remembers lives in `state`, a plain
 * JSON object that it changes in place and that is saved with the job. Times are milliseconds
 * since the epoch.
 */
export interface Throttle<State = any> {
  /** Shown wherever this limit is the one that holds a domain back. */
  readonly name: string;
  /** `"domain"`, the default, gives each domain a state of its own; `"crawl"` has one for all. */
  readonly scope?: "domain" | "crawl" | (string & {});
  /** Default: an empty object. `domain` is absent for a crawl-wide throttle. */
  initialState?(domain?: string): State;
  /** The earliest time for the next send. `Infinity` waits for the next send or answer. */
  nextSendAt(state: State, nowMs: number, load: Load): number;
  /** A request was written to the socket. */
  onSend?(state: State, nowMs: number): void;
  /** A send was answered, or failed. */
  onAnswer?(state: State, answer: Answer): void;
}
