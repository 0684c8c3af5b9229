import { listOf } from "../server/script.js";
import type { Grant, Message, Reply } from "./protocol.js";
import type { Party, Session } from "./session.js";

/** One unbroken hold on a domain. */
export class Tenure {
  readonly sinceMs = performance.now();
  usedAtMs = this.sinceMs;
  /** Since when it has been on its way out. Nothing more is sent or leased then. */
  leavingSinceMs: number | undefined;
  /** The message that gave it up, which is the last that may speak for it. */
  releasedIn: Message | undefined;
  /** Another worker has something to send to it. */
  isWanted = false;
  /** Its requests that are queued, and those that the engine has leased. */
  backlog = 0;
  leased = 0;
  /** Permits that were ever given, and those not yet released. */
  permits = 0;
  onWire = 0;

  constructor(readonly grant: Grant) {}
}

/** A domain that several workers need stays this long with each, while it has work there. */
const TURN_MS = 500;
const IDLE_MS = 1000;
/** How long a domain that is passed on for fairness waits for its callbacks. */
const DRAIN_MS = 2000;

/** The domains that this worker holds, and when it lets them go. */
export class Holdings implements Party {
  /** Told when a tenure stops serving its queues. */
  onLeaving: ((tenure: Tenure) => void) | undefined;

  readonly #session: Session;
  readonly #tenures = new Map<string, Tenure>();
  /** Tenures that are wanted or leaving. */
  readonly #unsettled = new Set<Tenure>();
  /** How many sends wait at the gate, by domain. */
  readonly #waiting = new Map<string, number>();
  /** Domains that were asked for, and whether the job has been told. */
  readonly #asked = new Map<string, boolean>();
  #sweptAtMs = 0;

  constructor(session: Session) {
    this.#session = session;
  }

  get size(): number {
    return this.#tenures.size;
  }

  of(domain: string): Tenure | undefined {
    return this.#tenures.get(domain);
  }

  /** Nothing, if the domain is not held or is on its way out. */
  active(domain: string): Tenure | undefined {
    const tenure = this.#tenures.get(domain);
    return tenure?.leavingSinceMs === undefined ? tenure : undefined;
  }

  /** Joins the line for a domain, unless it is still held. */
  ask(domain: string): void {
    if (this.#tenures.has(domain) || this.#asked.has(domain)) return;
    this.#asked.set(domain, false);
    this.#session.soon();
  }

  /** Counts a send that comes to the gate (1) or leaves it (-1). */
  countWaiting(domain: string, change: 1 | -1): void {
    const count = (this.#waiting.get(domain) ?? 0) + change;
    if (count > 0) this.#waiting.set(domain, count);
    else this.#waiting.delete(domain);
  }

  /** Call it when some of a tenure's work has ended. */
  review(tenure: Tenure): void {
    const nowMs = (tenure.usedAtMs = performance.now());
    if (this.#unsettled.has(tenure) && this.#settle(tenure, nowMs)) this.#session.soon();
  }

  speak(message: Message): void {
    const nowMs = performance.now();
    if (nowMs - this.#sweptAtMs > IDLE_MS) this.#sweep(nowMs);
    for (const tenure of this.#unsettled) {
      if (!this.#settle(tenure, nowMs)) continue;
      this.#unsettled.delete(tenure);
      this.#tenures.delete(tenure.grant.domain);
      tenure.releasedIn = message;
      message.released.push(tenure.grant.domain);
    }
    for (const [domain, isTold] of this.#asked) {
      if (!isTold) message.asked.push(domain);
      this.#asked.set(domain, true);
    }
  }

  hear({ granted, wanted, surplus }: Reply): void {
    this.#shed(surplus);
    for (const grant of listOf(granted)) {
      this.#asked.delete(grant.domain);
      this.#tenures.set(grant.domain, new Tenure(grant));
    }
    for (const domain of listOf(wanted)) {
      const tenure = this.#tenures.get(domain)!;
      tenure.isWanted = true;
      this.#unsettled.add(tenure);
      this.review(tenure);
    }
  }

  onLapse(): void {
    for (const tenure of this.#tenures.values()) this.#beginLeaving(tenure);
    this.#tenures.clear();
    this.#unsettled.clear();
    this.#asked.clear();
  }

  /** Starts a wanted tenure on its way out once it has had its turn. Can it be released now? */
  #settle(tenure: Tenure, nowMs: number): boolean {
    const isAwaited = this.#waiting.has(tenure.grant.domain);
    // A turn includes at least one send, or a domain could go round for ever unused.
    const hasHadTurn = nowMs - tenure.sinceMs >= TURN_MS && (tenure.permits > 0 || !isAwaited);
    if (hasHadTurn || (!isAwaited && tenure.backlog === 0)) this.#beginLeaving(tenure);
    if (tenure.leavingSinceMs === undefined || tenure.onWire > 0) return false;
    // Never wait for callbacks while another worker waits: they may be waiting for that worker.
    return tenure.isWanted || tenure.leased === 0 || nowMs - tenure.leavingSinceMs > DRAIN_MS;
  }

  #sweep(nowMs: number): void {
    this.#sweptAtMs = nowMs;
    for (const [domain, tenure] of this.#tenures) {
      const hasWork = tenure.backlog + tenure.leased + tenure.onWire > 0;
      if (!hasWork && !this.#waiting.has(domain) && nowMs - tenure.usedAtMs > IDLE_MS)
        this.#beginLeaving(tenure);
    }
  }

  #shed(surplus: number): void {
    let left = surplus - this.#unsettled.size;
    for (const [domain, tenure] of left > 0 ? this.#tenures : []) {
      // A domain with nothing queued would be no work for anybody, and will soon go by itself.
      if (tenure.backlog === 0 || this.#unsettled.has(tenure) || this.#waiting.has(domain))
        continue;
      this.#beginLeaving(tenure);
      this.review(tenure);
      if (--left === 0) return;
    }
  }

  #beginLeaving(tenure: Tenure): void {
    if (tenure.leavingSinceMs !== undefined) return;
    tenure.leavingSinceMs = performance.now();
    this.#unsettled.add(tenure);
    this.onLeaving?.(tenure);
  }
}
