import type { Answer } from "@crawl/core";
import {
  type RunParts,
  describeDuration,
  type Domain,
  type Gate,
  type Permit,
  retryAfter,
  type Turn,
} from "@crawl/engine/internal";
import { unlessAborted } from "../server/unless-aborted.js";
import { CRAWL_SCOPE, type Demand } from "./demands.js";
import type { Ledger, SharedHold, Ticket } from "./ledger.js";

export interface LedgerGateParts {
  inner: Gate;
  ledger: Ledger;
  demandsOf(domain: Domain): Demand[];
}

/** A wait of this length could be taken for a hang. */
const LONG_WAIT_MS = 10_000;

/**
 * Asks the ledger for each send that the process's own throttles allow. A refusal becomes a time
 * on the domain or the crawl, and the permit is given back, so no slot waits.
 */
export class LedgerGate implements Gate {
  readonly #context: RunParts;
  readonly #parts: LedgerGateParts;
  #lastAsk: Promise<Ticket | undefined> = Promise.resolve(undefined);

  constructor(context: RunParts, parts: LedgerGateParts) {
    this.#context = context;
    this.#parts = parts;
  }

  load(domain: Domain): Promise<void> | undefined {
    return this.#parts.inner.load(domain);
  }

  changed(domain: Domain): void {
    this.#parts.inner.changed(domain);
  }

  async permit(domain: Domain, turn?: Turn): Promise<Permit> {
    const { ending } = this.#context;
    for (;;) {
      const permit = await this.#parts.inner.permit(domain, turn);
      const demands = this.#parts.demandsOf(domain);
      if (demands.length === 0) return permit;
      const asking = this.#askInTurn(domain, demands);
      const ticket = await unlessAborted(asking, ending.signal).catch((error) => {
        permit.release();
        asking
          .then((late) => late && this.#parts.ledger.report(late, { isOver: true }))
          .catch(() => {});
        ending.fail(error);
        throw ending.signal.reason;
      });
      if (ticket) return this.#follow(permit, ticket);
      permit.release();
    }
  }

  /** While the crawl's quota is tight, one refusal spares all the others the trip. */
  #askInTurn(domain: Domain, demands: Demand[]): Promise<Ticket | undefined> {
    const { scheduler, clock } = this.#context;
    const heldUntilMs = (): number => scheduler.crawl.imposed?.untilMs ?? -Infinity;
    if (clock.now() > heldUntilMs() + LONG_WAIT_MS) return this.#ask(domain, demands);
    const ask = async (): Promise<Ticket | undefined> =>
      clock.now() < heldUntilMs() ? undefined : this.#ask(domain, demands);
    return (this.#lastAsk = this.#lastAsk.then(ask));
  }

  async #ask(domain: Domain, demands: Demand[]): Promise<Ticket | undefined> {
    const answer = await this.#parts.ledger.ask(demands);
    if ("id" in answer) return answer;
    for (const hold of answer) this.#impose(domain, hold);
    return undefined;
  }

  #impose(domain: Domain, { scope: name, waitMs, limit }: SharedHold): void {
    const { scheduler, clock, log } = this.#context;
    const scope = name === CRAWL_SCOPE ? scheduler.crawl : domain;
    const untilMs = clock.now() + waitMs;
    if (waitMs >= LONG_WAIT_MS && (scope.imposed?.untilMs ?? 0) < clock.now()) {
      const about = { domain: scope === domain ? domain.key : undefined, limit };
      log.info(about, `waiting ${describeDuration(waitMs)} for ${limit}, which is shared`);
    }
    scheduler.impose(scope, { untilMs, limit, isPause: limit === retryAfter.name });
  }

  #follow(permit: Permit, ticket: Ticket): Permit {
    const { ledger } = this.#parts;
    permit.watch({
      onSent: () => ledger.report(ticket, { sentAtMs: performance.now() }),
      onAnswer: (answer) => ledger.report(ticket, { pauseMs: pauseAfter(answer) }),
      onRelease: () => ledger.report(ticket, { isOver: true }),
    });
    return permit;
  }
}

function pauseAfter(answer: Answer): number | undefined {
  const state = retryAfter.initialState();
  retryAfter.onAnswer!(state, answer);
  return state.untilMs > answer.nowMs ? state.untilMs - answer.nowMs : undefined;
}
