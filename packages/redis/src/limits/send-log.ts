import { randomBytes } from "node:crypto";
import type { SendLog } from "@crawl/engine/plugin";
import type { Connection } from "../server/connection.js";
import { scriptOf } from "../server/script.js";

const ASK = scriptOf("limits", "sends", "rules", "ask");
/** So that a ticket outlasts a few renewals that come late. */
const RENEWALS_PER_TICKET = 4;

/** What has become of one ticket. */
interface Report {
  readonly ticket: string;
  readonly scopes: readonly string[];
  /** By `performance.now()`. */
  sentAtMs?: number;
  pauseMs?: number;
  isOver?: boolean;
}

/** The record of sends that several processes keep on Redis. Only lengths of time cross the wire. */
export class RedisSendLog implements SendLog {
  readonly #process = randomBytes(6).toString("base64url");
  readonly #open = new Set<Report>();
  readonly #unreported = new Set<Report>();
  readonly #renewal: NodeJS.Timeout;
  #deadline: NodeJS.Timeout | undefined;
  #issued = 0;
  #lastFlush: Promise<unknown> | undefined;

  constructor(
    private readonly connection: Connection,
    /** How long a ticket outlives a process that has stopped renewing it. */
    private readonly ticketMs: number,
    /** How long a report may wait for an `ask` or a `flush` whose round trip it can share. */
    private readonly reportWithinMs: number,
  ) {
    const renew = (): void => this.#open.forEach((report) => this.#update(report));
    this.#renewal = setInterval(renew, ticketMs / RENEWALS_PER_TICKET).unref();
  }

  async ask(rules: object): ReturnType<SendLog["ask"]> {
    for (;;) {
      const report = { ticket: `${this.#process}${this.#issued++}`, scopes: Object.keys(rules) };
      const askedAtMs = performance.now();
      const waits = await this.exchange({ ticket: report.ticket, rules });
      if (waits.length > 0) return waits;
      this.#open.add(report);
      const ticket = {
        sent: () => this.#update(report, { sentAtMs: performance.now() }),
        pause: (pauseMs: number) => this.#update(report, { pauseMs }),
        release: () => this.#update(report, { isOver: true }),
      };
      // After an outage or a freeze, the ticket may be about to expire.
      if (performance.now() - askedAtMs < this.ticketMs / 2) return ticket;
      ticket.release();
    }
  }

  flush(): void {
    // If it fails for good, so will the next `ask`, and these tickets expire.
    if (this.#unreported.size > 0) this.#lastFlush = this.exchange().catch(() => {});
  }

  async close(): Promise<void> {
    clearInterval(this.#renewal);
    this.flush();
    await this.#lastFlush;
  }

  /** Sends the reports that are due, and perhaps asks for a ticket. Gives the waits that deny it. */
  exchange(ask?: object): Promise<{ scope: string; waitMs: number; limit: string }[]> {
    const nowMs = performance.now();
    const reports = [...this.#unreported].map(({ sentAtMs, ...report }) => ({
      ...report,
      sentAgoMs: sentAtMs && nowMs - sentAtMs,
    }));
    for (const report of this.#unreported) report.pauseMs = undefined;
    this.#unreported.clear();
    clearTimeout(this.#deadline);
    this.#deadline = undefined;
    const input = { process: this.#process, ticketMs: this.ticketMs, reports, ...ask };
    return this.connection.run(ASK, input);
  }

  #update(report: Report, change?: Partial<Report>): void {
    Object.assign(report, change);
    if (report.isOver) this.#open.delete(report);
    this.#deadline ??= setTimeout(() => this.flush(), this.reportWithinMs).unref();
    this.#unreported.add(report);
  }
}
