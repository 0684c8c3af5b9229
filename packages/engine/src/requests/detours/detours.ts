import type { RequestRecord } from "@crawl/core/internal";
import type { Call } from "../../fetch/call.js";
import type { UserMiddleware } from "../../fetch/middleware.js";
import type { Attempt, Outcome } from "../../fetch/outcome.js";
import { hopTo } from "../../fetch/redirect.js";
import { originOf } from "../../lib/domain-key.js";
import type { Uses } from "../../store/run-parts.js";
import { DomainLocks } from "./domain-locks.js";
import { addressOf, detourOf, postedRouteOf, routeOf, spellingsOf } from "./routes.js";
import { Stops } from "./stops.js";

interface Parts extends Uses<"clock" | "alarms" | "scheduler" | "sites"> {
  middleware: UserMiddleware;
}

type Conditions = Parameters<Attempt>[1];

/**
 * A consent or login address often keeps one way back for each visitor, or none. Of several chains of
 * redirects that pass it together, it sends all but one to the wrong page. So a chain that may have
 * been misled is asked for again, while its domain gets no other request.
 */
export class Detours {
  readonly #stops = new Stops();
  readonly #locks: DomainLocks;

  constructor(
    private readonly parts: Parts,
    private readonly send: Attempt,
  ) {
    this.#locks = new DomainLocks(parts);
  }

  readonly attempt: Attempt = async (call, conditions) => {
    const { request, turn } = call;
    // The request that the middleware is handling has a lock already.
    if (this.parts.middleware.isCalling) return this.send(call, conditions);
    if (request.doubtedUrl) {
      const follow = (): Promise<Outcome> => this.#followAlone(call, conditions);
      return this.#locks.alone(this.#domainOf(request.url), turn, follow);
    }
    const domains = request.redirects
      ? [...new Set(routeOf(request).map((url) => this.#domainOf(url)))]
      : [call.origin.domain.key];
    const outcome = await this.#locks.shared(domains, turn, () =>
      this.#sendAndNote(call, conditions),
    );
    if (outcome.type !== "redirect") return outcome;
    const next = await this.#wayBackOfPost(outcome.next);
    return { type: "redirect", next: next ?? (await this.#nextHop(request, outcome.next)) };
  };

  async #sendAndNote(call: Call, conditions: Conditions): Promise<Outcome> {
    const postedAt = (call.request.method ?? "GET") === "GET" ? undefined : this.#stops.now;
    const outcome = await this.send(call, conditions);
    if (outcome.type === "redirect")
      this.#stops.note(postedRouteOf(outcome.next) ?? routeOf(outcome.next), postedAt);
    return outcome;
  }

  /** A POST must not be sent again. If it was misled, it takes the hop that the gate gives to one alone. */
  async #wayBackOfPost(hop: RequestRecord): Promise<RequestRecord | undefined> {
    const route = postedRouteOf(hop) ?? [];
    if (route.length < 3) return undefined;
    const url = route[0]!;
    if (this.#stops.isOwnWay(route))
      return spellingsOf(hop.url).includes(url) ? startingAt(hop) : undefined;
    await this.#locks.settled(this.#domainOf(url));
    if (!this.#stops.hasLostItsWay(route, hop.referer)) return undefined;
    return startingAt({ ...hopTo(new URL(url), hop), redirects: hop.redirects });
  }

  /** The hop that the site gave, or one back to where the detour began. */
  async #nextHop(request: RequestRecord, hop: RequestRecord): Promise<RequestRecord> {
    const detour = detourOf(routeOf(hop));
    const start = detour[0]!;
    if (detour.length < 3) return hop;
    if (hop.url === start) return startingAt(hop);
    if (this.#stops.isOwnWay(detour)) return hop;
    // The site may have sent another request the same way, and that answer be still to come.
    await this.#locks.settled(this.#domainOf(start));
    if (!this.#stops.isInDoubt(detour, hop.referer)) return hop;

    const { redirects = [], publicOnly } = hop;
    const place = redirects.length + 1 - detour.length;
    return {
      ...hopTo(new URL(start), request),
      publicOnly,
      redirects: redirects.slice(0, place + 1),
      chainStart: place + 1,
      doubtedUrl: hop.url,
    };
  }

  async #followAlone(first: Call, conditions: Conditions): Promise<Outcome> {
    const { doubtedUrl, ...start } = first.request;
    let call: Call = { ...first, request: start, isAlone: true };
    for (;;) {
      const isAtStart = call.request.url === start.url;
      const outcome = await this.#sendAndNote(call, isAtStart ? conditions : undefined);
      if (outcome.type !== "redirect") return endAlone(first, call.request, outcome);
      const next = (await this.#wayBackOfPost(outcome.next)) ?? outcome.next;
      if (addressOf(next.url) === addressOf(doubtedUrl!)) this.#stops.confirm(call.request.url);
      call = {
        request: { ...next, failedAttempts: start.failedAttempts },
        origin: this.parts.sites.origin(originOf(next.url)),
        purpose: "page",
        activity: first.activity,
        isAlone: true,
      };
    }
  }

  #domainOf(url: string): string {
    return this.parts.sites.origin(originOf(url)).domain.key;
  }
}

/** What becomes of a request whose chain went alone, and had this outcome at its hop `last`. */
function endAlone({ request, turn }: Call, last: RequestRecord, outcome: Outcome): Outcome {
  if (outcome.type === "retry") {
    const { failedAttempts, notBeforeMs } = outcome.next;
    return { type: "retry", next: { ...request, failedAttempts, notBeforeMs } };
  }
  if (last.url === request.url) return outcome;
  // It must wait for the hop's host, and not for its own.
  if (outcome.type === "later") return { type: "redirect", next: last };
  if (outcome.type !== "page" || !turn) return outcome;
  // Another URL's page may be a duplicate, which only the queue can tell.
  return { type: "redirect", next: startingAt(last) };
}

/** What came before this hop is settled. */
function startingAt(hop: RequestRecord): RequestRecord {
  return { ...hop, chainStart: hop.redirects!.length };
}
