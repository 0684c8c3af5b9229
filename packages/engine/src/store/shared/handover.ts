import { settingsFor } from "@crawl/core/internal";
import { cookieDomainOf } from "../../cookies/cookie.js";
import type { Domain } from "../../scheduler/domain.js";
import type { Gate } from "../../scheduler/gate.js";
import type { Permit } from "../../scheduler/permit.js";
import { restoreLimits, saveLimits } from "../../scheduler/saved-limits.js";
import type { Turn } from "../../scheduler/scheduler.js";
import type { Tally } from "../../scheduler/tallies.js";
import {
  COUNTS,
  type Counts,
  type DomainLimitsNote,
  type DomainNotes,
  NOTES,
  type SharedTally,
} from "../notes.js";
import { limitsInPass } from "../pass.js";
import type { Uses } from "../run-parts.js";
import { tallyFrom } from "./summary.js";

/** What a worker gets with its lease on a domain: all that the earlier holders saved. */
export interface DomainGrant {
  readonly domain: string;
  readonly tally: SharedTally;
  notes: DomainNotes;
}

interface Parts extends Uses<"settings" | "scheduler" | "sites" | "clock" | "cookies" | "pass"> {
  clockErrorMs: number;
  /** Nothing, unless this worker holds the domain. */
  grantOf(domain: string): DomainGrant | undefined;
}

/** `counts` are added to the job's. Only the domain's holder gives the other two. */
type DomainChange = { domain: string; counts: Partial<Counts>; rest?: string; notes?: DomainNotes };

/** More would save round trips, but a takeover charges this many sends to each quota. */
const MOST_UNSAVED_SENDS = 8;

/** Carries a domain's limits, cookies and tally from each worker that holds it to the next. */
export class Handover implements Gate {
  readonly #loadedFrom = new WeakMap<Domain, DomainGrant>();
  readonly #loadedGrants = new WeakSet<DomainGrant>();
  readonly #changed = new Set<Domain>();
  /** The part of each tally that the job has been told of. */
  readonly #reported = new WeakMap<Tally, Counts>();

  constructor(private readonly parts: Parts) {}

  load(domain: Domain): undefined {
    const { scheduler, cookies } = this.parts;
    const grant = this.parts.grantOf(domain.key);
    if (!grant || this.#loadedFrom.get(domain) === grant) return;
    this.#loadedFrom.set(domain, grant);
    scheduler.change(domain, () => this.#loadLimits(domain, grant.notes));
    // An idle domain is forgotten, and may be met again under the same grant.
    if (this.#loadedGrants.has(grant)) return;
    this.#loadedGrants.add(grant);
    const prefix = NOTES.cookies.name;
    for (const [name, text] of Object.entries(grant.notes))
      if (name.startsWith(prefix)) cookies.restore(name.slice(prefix.length), text);
    const unreported = this.#takeCounts(domain.tally);
    Object.assign(domain.tally, tallyFrom(grant.tally));
    this.#reported.set(domain.tally, grant.tally);
    for (const name of COUNTS) domain.tally[name] += unreported[name] ?? 0;
  }

  /** Call it when queues arrive, so that no request starts before its domain's limits are known. */
  loadQueues(queues: readonly { queue: string }[]): void {
    for (const { queue } of queues) this.load(this.parts.sites.origin(queue).domain);
  }

  permit(domain: Domain, turn?: Turn): Promise<Permit> {
    this.load(domain);
    return this.parts.scheduler.permit(domain, turn);
  }

  changed(domain: Domain): void {
    this.#changed.add(domain);
  }

  /** How many sends a crash may hide. Nothing, if no limit looks back beyond the last send. */
  mostUnsavedSends(domain: string): number | undefined {
    const { settings } = this.parts;
    const { quotas, concurrentRequests } = settingsFor(settings, domain);
    if (quotas.length + settings.throttles.length === 0) return undefined;
    const bursts = quotas.map(({ requests, burst = requests }) => burst);
    return Math.min(MOST_UNSAVED_SENDS, concurrentRequests || Infinity, ...bursts);
  }

  takeChanges(): DomainChange[] {
    const { cookies, clock, clockErrorMs, pass } = this.parts;
    const changedCookies = cookies.takeChanges();
    const changes = [...this.#changed].map((domain) => {
      const change = { domain: domain.key, counts: this.#takeCounts(domain.tally) };
      const grant = this.parts.grantOf(domain.key);
      if (!grant || this.#loadedFrom.get(domain) !== grant) return change;
      const limits: DomainLimitsNote = { ...saveLimits(domain), clockErrorMs, pass: pass.number };
      grant.notes = { limits: JSON.stringify(limits) };
      const { delayMs, limit: delaySetBy = null } = domain.throttles.pace(clock.now());
      const { peakConcurrency, minGapMs, heldMs } = domain.tally;
      const rest = JSON.stringify({ peakConcurrency, minGapMs, heldMs, delayMs, delaySetBy });
      return { ...change, rest, notes: { ...grant.notes, ...cookieNotes(domain, changedCookies) } };
    });
    this.#changed.clear();
    return changes;
  }

  #loadLimits(domain: Domain, { limits, orphaned }: DomainNotes): void {
    const { scheduler, clock, clockErrorMs, pass } = this.parts;
    const note = limitsInPass(limits ? JSON.parse(limits) : undefined, pass.number);
    if (limits) note.clockErrorMs = (note.clockErrorMs ?? 0) + clockErrorMs;
    // Every send that a dead holder may have made without saving it counts as made now.
    note.unsent = orphaned ? note.unsent + (this.mostUnsavedSends(domain.key) ?? 1) : 0;
    if (restoreLimits(scheduler, domain, note, clock.now()) || orphaned) this.changed(domain);
  }

  #takeCounts(tally: Tally): Partial<Counts> {
    const reported = this.#reported.get(tally);
    this.#reported.set(tally, { ...tally });
    const counts = COUNTS.map((name) => [name, tally[name] - (reported?.[name] ?? 0)] as const);
    return Object.fromEntries(counts.filter(([, more]) => more > 0));
  }
}

/** Of the cookies that changed, those that can be sent to one of the domain's hosts. */
function cookieNotes(domain: Domain, changed: Map<string, string | undefined>): DomainNotes {
  if (changed.size === 0) return {};
  const sites = new Set([...domain.answered].map((url) => cookieDomainOf(new URL(url).hostname)));
  const own = [...changed].filter(([key]) => sites.has(key.slice(0, key.indexOf("/"))));
  return Object.fromEntries(own.map(([key, text = "[]"]) => [NOTES.cookies.name + key, text]));
}
