import { randomBytes } from "node:crypto";
import type { Link } from "../server/link.js";
import { type List, listOf, scriptOf } from "../server/script.js";
import type { Demand } from "./demands.js";

const TRADE = scriptOf("limits", "book", "holds", "trade");
const RENEWALS_PER_TICKET = 4;

/** Leave for one send. It counts as happening now until it is reported as sent, or expires. */
export interface Ticket {
  readonly id: string;
  readonly scopes: readonly string[];
  /** By `performance.now()`. */
  sentAtMs?: number;
  /** The wait that the answer asked for. */
  pauseMs?: number;
  isOver?: boolean;
}

export interface SharedHold {
  scope: string;
  waitMs: number;
  limit: string;
}

export interface LedgerOptions {
  /** How long a ticket outlives a process that has stopped renewing it. */
  ticketMs: number;
  /** How long news of a send may wait for an `ask` or a `flush` whose round trip it can share. */
  reportWithinMs: number;
}

/** The record of sends that several processes keep together. Only lengths of time cross the wire. */
export class Ledger {
  readonly #link: Link;
  readonly #prefix: string;
  readonly #options: LedgerOptions;
  readonly #process = randomBytes(6).toString("base64url");
  readonly #open = new Set<Ticket>();
  readonly #unreported = new Set<Ticket>();
  readonly #renewal: NodeJS.Timeout;
  #deadline: NodeJS.Timeout | undefined;
  #issued = 0;
  #lastFlush: Promise<unknown> | undefined;

  constructor(link: Link, prefix: string, options: LedgerOptions) {
    this.#link = link;
    this.#prefix = prefix;
    this.#options = options;
    const renew = (): void => this.#open.forEach((ticket) => this.report(ticket));
    this.#renewal = setInterval(renew, options.ticketMs / RENEWALS_PER_TICKET).unref();
  }

  /** Shows that the server is there, and will run the script. */
  async check(): Promise<void> {
    await this.#trade();
  }

  /** Gives a ticket, or else what holds the send back. */
  async ask(demands: readonly Demand[]): Promise<Ticket | readonly SharedHold[]> {
    for (;;) {
      const id = `${this.#process}${this.#issued++}`;
      const ticket: Ticket = { id, scopes: demands.map(({ scope }) => scope) };
      const askedAtMs = performance.now();
      const holds = await this.#trade({ ticket: id, demands });
      if (holds.length > 0) return holds;
      // After an outage or a freeze, the ticket may be about to expire.
      const isFresh = performance.now() - askedAtMs < this.#options.ticketMs / 2;
      this.#open.add(ticket);
      if (isFresh) return ticket;
      this.report(ticket, { isOver: true });
    }
  }

  report(ticket: Ticket, news?: Partial<Ticket>): void {
    Object.assign(ticket, news);
    if (ticket.isOver) this.#open.delete(ticket);
    this.#deadline ??= setTimeout(() => this.flush(), this.#options.reportWithinMs).unref();
    this.#unreported.add(ticket);
  }

  flush(): void {
    // If it fails for good, so will the next `ask`, and these tickets expire.
    if (this.#unreported.size > 0) this.#lastFlush = this.#trade().catch(() => {});
  }

  async close(): Promise<void> {
    clearInterval(this.#renewal);
    this.flush();
    await this.#lastFlush;
  }

  async #trade(ask?: object): Promise<readonly SharedHold[]> {
    const nowMs = performance.now();
    const reports = [...this.#unreported].map(({ id, scopes, sentAtMs, pauseMs, isOver }) => {
      const sentAgoMs = sentAtMs === undefined ? undefined : nowMs - sentAtMs;
      return { ticket: id, scopes, sentAgoMs, pauseMs, isOver };
    });
    for (const ticket of this.#unreported) ticket.pauseMs = undefined;
    this.#unreported.clear();
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    const input = { process: this.#process, ticketMs: this.#options.ticketMs, reports, ask };
    const reply = await this.#link.run<{ holds: List<SharedHold> }>(TRADE, this.#prefix, input);
    return listOf(reply.holds);
  }
}
