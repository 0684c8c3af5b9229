import type { Answer } from "@crawl/core";
import type { Domain, Origin } from "../../scheduler/domain.js";
import type { Gate } from "../../scheduler/gate.js";
import type { Permit } from "../../scheduler/permit.js";
import type { Turn } from "../../scheduler/scheduler.js";
import { imposeWait, permitWithTicket, type Ticket } from "../../scheduler/shared-limits.js";
import type { Hold } from "../../throttles/throttle-stack.js";
import { type Outcome, RENEW_EVERY_MS } from "../link.js";
import { claimOf } from "./claim.js";
import type { ClientParts } from "./join-hub.js";

/** The headers that throttles read. No other leaves the crawl, since it may hold a secret. */
const PACE_HEADER = /limit|^(?:retry-after|date|age|x-database-lag)$/;

/** Asks the hub for each send that the crawl's own limits allow. */
export class HubGate implements Gate {
  readonly #declared = new WeakSet<Domain>();
  /** The hub's last wait for each domain, which ends early when the crawl's turn comes. */
  readonly #waits = new WeakMap<Domain, Hold>();
  #tickets = 0;
  #isRenewing = false;

  constructor(
    private readonly parts: ClientParts,
    private readonly inner: Gate,
  ) {}

  load(domain: Domain): Promise<void> | undefined {
    const loading = this.inner.load(domain);
    if (!loading) this.#declare(domain);
    return loading?.then(() => this.#declare(domain));
  }

  changed(domain: Domain): void {
    this.inner.changed(domain);
  }

  async permit(domain: Domain, turn?: Turn, origin?: Origin): Promise<Permit> {
    // A request that is not from a queue has not loaded its domain.
    if (!this.#declared.has(domain)) await this.load(domain);
    return permitWithTicket(
      () => this.inner.permit(domain, turn, origin),
      () => this.#ask(domain, origin),
      this.parts.ending,
    );
  }

  onTurn(key: string): void {
    const { sites, scheduler, clock } = this.parts;
    const domain = sites.domains.get(key);
    const hold = domain && this.#waits.get(domain);
    if (hold && hold === domain.imposed)
      scheduler.impose(domain, { ...hold, untilMs: clock.now() });
  }

  /** The site has told another crawl to slow down. */
  onPause(key: string, retryAfterMs: number): void {
    const { sites, scheduler, clock, ending } = this.parts;
    const domain = sites.domains.get(key);
    if (!domain || ending.isOver) return;
    domain.slowdowns++;
    if (retryAfterMs === 0) return;
    // It goes among the crawl's own throttles, so that a saved job remembers it.
    scheduler.change(domain, () => domain.throttles.pauseUntil(clock.now() + retryAfterMs));
    this.inner.changed(domain);
  }

  #declare(domain: Domain): void {
    if (this.#declared.has(domain)) return;
    this.#declared.add(domain);
    const { link, settings, clock } = this.parts;
    const { throttles } = domain;
    const isRestored = throttles.hasHistory && domain.lastSentAtMs === undefined;
    const saved = isRestored ? { throttles: throttles.save(), nowMs: clock.now() } : undefined;
    link.declare(claimOf(settings, domain), saved);
  }

  async #ask(domain: Domain, origin: Origin | undefined): Promise<Ticket | undefined> {
    const { link, settings } = this.parts;
    const reply = await link.ask(claimOf(settings, domain, origin));
    if ("waitMs" in reply) {
      this.#waits.set(domain, imposeWait(this.parts, domain, reply));
      return undefined;
    }
    const { ticket, isShared } = reply;
    if (isShared) domain.throttles.cedeInferred();
    this.#tickets++;
    this.#renewWhileHolding();
    return {
      onSent: () => link.sent(ticket),
      onAnswer: (answer) => link.answered(ticket, outcomeOf(answer)),
      onRelease: () => {
        this.#tickets--;
        link.release(ticket);
      },
    };
  }

  #renewWhileHolding(): void {
    if (this.#isRenewing || this.#tickets === 0) return;
    const { clock, link } = this.parts;
    const renew = (): void => {
      this.#isRenewing = false;
      if (this.#tickets > 0) link.renew();
      this.#renewWhileHolding();
    };
    this.#isRenewing = true;
    clock.setTimer(renew, RENEW_EVERY_MS, { background: true });
  }
}

function outcomeOf({
  url,
  status,
  failure,
  blocked,
  latencyMs,
  ownLagMs,
  headers,
}: Answer): Outcome {
  const read: Record<string, string | undefined> = {};
  for (const name in headers) if (PACE_HEADER.test(name)) read[name] = headers[name];
  return { url, status, failure, blocked, latencyMs, ownLagMs, headers: read };
}
