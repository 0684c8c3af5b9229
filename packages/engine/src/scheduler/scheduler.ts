import { Node as ListNode, Yallist as LinkedList } from "yallist";
import { deferred, type Deferred } from "../lib/deferred.js";
import { Heap } from "../lib/heap.js";
import type { Hold, ThrottleStack } from "../throttles/throttle-stack.js";
import { alarm, type Alarms } from "../lib/alarms.js";
import type { Clock } from "../lib/clock.js";
import { Domain, domainPrecedes, type Origin } from "./domain.js";
import type { Neighbours } from "./neighbours.js";
import type { Observer } from "./observer.js";
import { Permit } from "./permit.js";
import { Scope } from "./scope.js";

/** Permission to start one request of an origin's queue. It counts against the limits as a send. */
export interface Turn {
  readonly origin: Origin;
  /** Stops it from counting, as asking for a permit does. Calling it again does nothing. */
  end(): void;
  /** Gives the origin's queue no other turn until this one is closed. */
  lockOrigin(): void;
  /** Its request has been fetched, or is back in the queue. */
  close(): void;
}

/** Whoever puts the scheduler's turns to use. */
export interface Dispatcher {
  /** Whether the crawl can take on another request. Call `wake()` when that changes. */
  hasRoom(): boolean;
  /** Must take a request off the origin's queue, or lock the origin, before it returns. */
  start(turn: Turn): void;
  /** Nothing more can start now. `hasFreeSlots` if that is only because no domain is ready. */
  onSettled(hasFreeSlots: boolean): void;
  /** A throttle threw. */
  onError(error: unknown): void;
}

/** One pick in this many goes to the domain that has been ready longest, so that none starves. */
const PICKS_PER_FAIR_PICK = 32;
const SETTLED = Promise.resolve();

/**
 * Decides what goes next. Waiting is a timestamp on a domain, never a sleeping request: each domain
 * with work stands in one of three lines, and takes a slot only once its throttles agree.
 */
export class Scheduler {
  readonly crawl: Scope;
  /** Domains that their own throttles hold back. */
  readonly held = new LinkedList<Domain>();
  /** Origins that have work, and are parked or behind a wall. */
  readonly walled = new Set<Origin>();
  /** What keeps a ready domain waiting, if the crawl-wide throttles do. */
  crawlHold: Hold | undefined;
  /** Requests that wait in the scheduler: for a permit, or in `whenOpen`. */
  waiting = 0;
  readonly observers: Observer[] = [];

  /** Domains that may send a request of their lane. */
  readonly #cleared = new LinkedList<Domain>();
  /** Domains that may start a queued request: in order of arrival, and by rank. */
  readonly #ready = new LinkedList<Domain>();
  readonly #ranked = new Heap(domainPrecedes);
  readonly #draining = new LinkedList<Origin>();
  readonly #waiters = new Set<Deferred>();
  #stale: Domain[] = [];

  readonly #crawlAlarm = alarm(() => this.wake());
  #dispatcher: Dispatcher | undefined;
  #lastCrawlLimit: string | undefined;
  #postponed = 0;
  #picks = 0;
  #isAwake = false;
  #closedBy: Error | undefined;

  constructor(
    readonly clock: Clock,
    private readonly alarms: Alarms,
    crawlThrottles: ThrottleStack,
    readonly neighbours?: Neighbours,
  ) {
    this.crawl = new Scope(crawlThrottles);
  }

  /** Some request waits for a time or an event, and not for a permit. */
  get hasWaiters(): boolean {
    return this.#waiters.size > 0 || this.#postponed > 0;
  }

  /** Origins that have work, and may send none of it until their next probe. */
  get parked(): ReadonlySet<Origin> {
    return new Set([...this.walled].filter((origin) => origin.parked));
  }

  open(dispatcher: Dispatcher): void {
    this.#dispatcher = dispatcher;
    this.wake();
  }

  /** Starts nothing more, and refuses every request for a permit, now or later, with this error. */
  close(error: Error): void {
    this.#closedBy ??= error;
    for (const domain of new Set([
      ...this.#stale,
      ...this.#cleared,
      ...this.held,
      ...this.#ready,
    ])) {
      this.#account(domain, this.clock.now());
      domain.waitingSinceMs = undefined;
      for (const waiter of domain.lane) waiter.refuse(error);
    }
    for (const waiter of this.#waiters) waiter.reject(error);
  }

  /** Waits until one request may be sent to the domain. */
  permit(domain: Domain, turn?: Turn): Promise<Permit> {
    turn?.end();
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    return new Promise((resolve, refuse) => {
      const grant = (): void => {
        domain.lane.removeNode(link);
        this.waiting--;
        resolve(new Permit(domain, this));
      };
      const link = new ListNode({ grant, refuse });
      domain.lane.pushNode(link);
      this.waiting++;
      this.wake(domain);
    });
  }

  /** For a request that has no queue to wait in: waits until this time, and while the origin is parked. */
  async whenOpen(origin: Origin, notBeforeMs = 0): Promise<void> {
    const waiter = { ...deferred(), notBeforeMs };
    const due = alarm(() => this.#place(origin));
    (origin.waiters ??= new Set()).add(waiter);
    this.alarms.set(due, notBeforeMs);
    this.#place(origin);
    await this.waitFor(waiter).finally(() => {
      origin.waiters!.delete(waiter);
      this.alarms.set(due, Infinity);
      this.#place(origin);
    });
  }

  /** Counts a request as waiting until this is resolved, and rejects if the scheduler closes first. */
  waitFor(event: Deferred): Promise<void> {
    if (this.#closedBy) return Promise.reject(this.#closedBy);
    this.#waiters.add(event);
    this.waiting++;
    this.wake();
    return event.promise.finally(() => {
      this.#waiters.delete(event);
      this.waiting--;
    });
  }

  /** Counts a request as the origin's work until this time, when `requeue` must put it back. */
  postpone(origin: Origin, untilMs: number, requeue: () => void): void {
    const count = (change: number): void => {
      origin.postponed += change;
      this.#postponed += change;
      this.#place(origin);
    };
    const due = alarm(() => {
      requeue();
      count(-1);
    });
    this.alarms.set(due, untilMs);
    count(1);
  }

  countUnderWay(origin: Origin, change: 1 | -1): void {
    origin.underWay += change;
    if (origin.hasWall) this.#place(origin);
  }

  setQueue(origin: Origin, size: number, priority: number): void {
    origin.domain.backlog += size - origin.size;
    origin.size = size;
    origin.priority = priority;
    this.#place(origin);
  }

  /** Gives the origin's queue no turns until the returned function is called. */
  lock(origin: Origin): () => void {
    origin.locks++;
    this.#place(origin);
    return () => {
      origin.locks--;
      // It goes first among equals, while the connection that it may have opened is still warm.
      origin.turn = origin.domain.turn = 0;
      this.#place(origin);
    };
  }

  /** Gives the origin's queue no turns until the hold ends. `undefined` ends it now. */
  park(origin: Origin, hold: Hold | undefined): void {
    origin.parked = hold;
    origin.alarm ??= alarm(() => this.park(origin, undefined));
    this.alarms.set(origin.alarm, hold?.untilMs ?? Infinity);
    this.#place(origin);
  }

  setDraining(origin: Origin, isDraining: boolean): void {
    origin.isDraining = isDraining;
    this.#place(origin);
  }

  /** Holds a domain, or the whole crawl, for a limit that is kept outside this process. */
  impose(scope: Scope, hold: Hold): void {
    scope.imposed = hold;
    this.wake(scope instanceof Domain ? scope : undefined);
  }

  /** Moves an origin to another domain, which the settings have split off. */
  regroup(origin: Origin, domain: Domain): void {
    const { size, priority } = origin;
    this.setQueue(origin, 0, 0);
    origin.domain = domain;
    this.setQueue(origin, size, priority);
  }

  /** Runs a change to a domain's throttles or load, and then looks at the domain again. */
  change(domain: Domain, apply: () => void): void {
    this.wake(domain);
    try {
      apply();
    } catch (error) {
      this.#dispatcher?.onError(error);
    }
  }

  /** Looks at things again, the domain included, once the present task is done. */
  wake(domain?: Domain): void {
    if (domain && !domain.isStale) {
      this.#markStale(domain);
      domain.group?.members.forEach((member) => this.#markStale(member));
    }
    if (this.#isAwake || !this.#dispatcher) return;
    this.#isAwake = true;
    // Far cheaper than queueMicrotask, which Node wraps in an AsyncResource.
    void SETTLED.then(() => this.#run(this.#dispatcher!));
  }

  #markStale(domain: Domain): void {
    if (!domain.isStale) this.#stale.push(domain);
    domain.isStale = true;
  }

  #run(dispatcher: Dispatcher): void {
    try {
      let outcome: "started" | "blocked" | "idle" = "started";
      while (outcome === "started" && !this.#closedBy) outcome = this.#startOne(dispatcher);
      this.#isAwake = false;
      if (this.#closedBy) return;
      this.alarms.set(this.#crawlAlarm, this.crawlHold?.untilMs ?? Infinity);
      dispatcher.onSettled(outcome === "idle");
    } catch (error) {
      dispatcher.onError(error);
    }
  }

  #startOne(dispatcher: Dispatcher): "started" | "blocked" | "idle" {
    const nowMs = this.clock.now();
    this.crawlHold = undefined;
    for (const domain of this.#stale) this.#line(domain, nowMs);
    if (this.#stale.length > 0) this.#stale = [];

    const cleared = this.#cleared.head?.value;
    if (cleared && this.#crawlAllows(this.crawl.holdOnPermits(nowMs))) {
      // A throttle that follows the time of day may have changed its mind since it was asked.
      if (!cleared.holdOnPermits(nowMs)) cleared.lane.head!.value.grant();
      this.#sendToBack(cleared);
      return "started";
    }
    if (!dispatcher.hasRoom()) return "blocked";

    const draining = this.#draining.head?.value;
    if (draining) {
      this.#draining.removeNode(draining.link);
      dispatcher.start(this.#turnOf(draining, () => {}));
      this.#place(draining);
      return "started";
    }
    if (cleared) return "blocked";

    const crawlHold = this.crawl.holdOnTurns(nowMs);
    if (!this.#ranked.first && !crawlHold) return "idle";
    if (!this.#crawlAllows(crawlHold)) return "blocked";
    dispatcher.start(this.#pick());
    return "started";
  }

  #crawlAllows(hold: Hold | undefined): boolean {
    this.crawlHold = hold;
    if (hold) this.#lastCrawlLimit = hold.limit;
    return !hold;
  }

  #pick(): Turn {
    const isFairPick = ++this.#picks % PICKS_PER_FAIR_PICK === 0;
    const domain = isFairPick ? this.#ready.head!.value : this.#ranked.first!;
    const origin = domain.open.first!;
    origin.turn = domain.turn = this.#picks;
    domain.open.put(origin);
    const { group } = domain;
    domain.starting++;
    this.crawl.starting++;
    if (group) group.starting++;
    this.#sendToBack(domain);

    let isOver = false;
    const end = (): void => {
      if (isOver) return;
      isOver = true;
      domain.starting--;
      this.crawl.starting--;
      if (group) group.starting--;
      this.wake(domain);
    };
    return this.#turnOf(origin, end);
  }

  #turnOf(origin: Origin, end: () => void): Turn {
    let unlock: (() => void) | undefined;
    return {
      origin,
      end,
      lockOrigin: () => void (unlock ??= this.lock(origin)),
      close: () => {
        end();
        unlock?.();
        unlock = undefined;
        this.wake();
      },
    };
  }

  #sendToBack(domain: Domain): void {
    domain.standIn(undefined);
    this.wake(domain);
  }

  #place(origin: Origin): void {
    const { domain, size, locks, parked, isDraining, waiters } = origin;
    const isOpen = size > 0 && locks === 0 && !parked;
    if (isOpen && !isDraining) domain.open.put(origin);
    else domain.open.remove(origin);
    if (!isOpen || !isDraining) origin.link.list?.removeNode(origin.link);
    else if (!origin.link.list) this.#draining.pushNode(origin.link);
    if (origin.isWalledIn) this.walled.add(origin);
    else this.walled.delete(origin);
    for (const waiter of (!parked && waiters) || [])
      if (waiter.notBeforeMs <= this.clock.now()) waiter.resolve();
    this.wake(domain);
  }

  /** Asks the domain's throttles, and puts it in the line where it belongs. */
  #line(domain: Domain, nowMs: number): void {
    const hasLane = domain.lane.length > 0;
    const best = domain.open.first;
    domain.isStale = false;
    this.#account(domain, nowMs);
    domain.waitingSinceMs = hasLane || best ? nowMs : undefined;

    if (hasLane) domain.hold = domain.holdOnPermits(nowMs);
    else domain.hold = best && domain.holdOnTurns(nowMs);
    domain.alarm ??= alarm(() => this.wake(domain));
    this.alarms.set(domain.alarm, domain.hold?.untilMs ?? Infinity);

    if (domain.hold) for (const observer of this.observers) observer.onHold?.(domain, domain.hold);
    if (domain.hold) domain.standIn(this.held);
    else domain.standIn(hasLane ? this.#cleared : best && this.#ready);

    if (domain.link.list !== this.#ready) return this.#ranked.remove(domain);
    domain.priority = best!.priority;
    domain.workMs = domain.backlog * domain.throttles.pace(nowMs).delayMs;
    this.#ranked.put(domain);
  }

  /** Charges the time that the domain has just waited to the limit that made it wait. */
  #account({ waitingSinceMs, hold, tally }: Domain, nowMs: number): void {
    const limit = hold?.limit ?? this.#lastCrawlLimit;
    if (waitingSinceMs === undefined || limit === undefined || nowMs === waitingSinceMs) return;
    tally.heldMs[limit] = (tally.heldMs[limit] ?? 0) + nowMs - waitingSinceMs;
  }
}
