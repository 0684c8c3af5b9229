import { Node as ListNode, Yallist as LinkedList } from "yallist";
import type { Deferred } from "../lib/deferred.js";
import { Heap, type Placed } from "../lib/heap.js";
import type { Tally } from "./tallies.js";
import { type Hold, later, type ThrottleStack } from "../throttles/throttle-stack.js";
import type { Alarm } from "../lib/alarms.js";
import type { Group } from "./neighbours.js";
import { Scope } from "./scope.js";

const CONTESTED_FOR_MS = 1000;

export interface Waiter extends Deferred {
  readonly notBeforeMs: number;
}

/** A scheme, host and port. Queues, robots.txt and outages belong to it. */
export class Origin implements Placed {
  /** The requests waiting in its queue, and the best priority among them. */
  size = 0;
  priority = 0;
  /** The requests that are out of its queue until a time of their own, as for a backoff. */
  postponed = 0;
  /** The requests that have left its queue, and are on their way through the crawl. */
  underWay = 0;
  /** While any lock is held, its queue gets no turns. */
  locks = 0;
  /** Its host is failing, so its queue gets no turns until the next probe. */
  parked: Hold | undefined;
  /** Its host has stopped giving real answers. It is parked, unless a probe is due. */
  hasWall = false;
  /** Its queued requests will end without being sent, so they need not wait for the throttles. */
  isDraining = false;
  /** Requests from outside its queue that wait for it, each until a time of its own. */
  waiters: Set<Waiter> | undefined;
  /** It has been looked up since unused origins were last forgotten. */
  isRecent = true;

  turn = 0;
  place = -1;
  alarm: Alarm | undefined;
  readonly link: ListNode<Origin> = new ListNode(this);

  constructor(
    readonly name: string,
    public domain: Domain,
  ) {}

  get hasWork(): boolean {
    return this.size > 0 || this.postponed > 0 || (this.waiters?.size ?? 0) > 0;
  }

  /** It has work, and is parked or behind a wall. Its last request may be out as a probe. */
  get isWalledIn(): boolean {
    if (this.hasWall) return this.hasWork || this.underWay > 0;
    return this.parked !== undefined && this.hasWork;
  }
}

function originPrecedes(a: Origin, b: Origin): boolean {
  return a.priority === b.priority ? a.turn < b.turn : a.priority > b.priority;
}

/** A group of origins that share limits. */
export class Domain extends Scope implements Placed {
  /** The origins that have a request to start, the best first. */
  readonly open = new Heap(originPrecedes);
  /** The requests that have asked for a permit. They go ahead of the queues. */
  readonly lane = new LinkedList<{ grant(): void; refuse(error: Error): void }>();
  /** The origins that have ever given a response. */
  readonly answered = new Set<string>();
  /** The gaps that this process has read in robots.txt, by origin. Restored throttles may lack them. */
  robotsDelaysMs: Map<string, number> | undefined;
  /** The requests waiting in all its queues. */
  backlog = 0;
  lastSentAtMs: number | undefined;
  /** How many of its answers have asked us to slow down. */
  slowdowns = 0;
  /** The domains that its server has refused together with it. */
  group: Group | undefined;

  /** What holds its waiting requests back, if its own throttles do. */
  hold: Hold | undefined;
  /** Since when its requests have waited for the present reason; `undefined` if none waits. */
  waitingSinceMs: number | undefined;

  // Its rank among the ready domains.
  priority = 0;
  workMs = 0;
  turn = 0;
  place = -1;

  alarm: Alarm | undefined;
  /** Its place in whichever of the scheduler's lines it stands in. */
  readonly link: ListNode<Domain> = new ListNode(this);
  isStale = false;

  constructor(
    readonly key: string,
    throttles: ThrottleStack,
    readonly tally: Tally,
  ) {
    super(throttles);
  }

  get isBusy(): boolean {
    return this.inFlight > 0 || this.starting > 0 || this.lane.length > 0;
  }

  override holdOnPermits(nowMs: number): Hold | undefined {
    const hold = later(super.holdOnPermits(nowMs), this.group?.holdOnPermits(nowMs));
    return hold ?? this.#holdIfContested(nowMs, this.unsent);
  }

  override holdOnTurns(nowMs: number): Hold | undefined {
    const hold = later(super.holdOnTurns(nowMs), this.group?.holdOnTurns(nowMs));
    return hold ?? this.#holdIfContested(nowMs, this.unsent + this.starting);
  }

  standIn(line: LinkedList<Domain> | undefined): void {
    if (line === this.link.list) return;
    this.link.list?.removeNode(this.link);
    line?.pushNode(this.link);
  }

  /** After a wait for a shared limit, requests set out one at a time, or all but one would do so in vain. */
  #holdIfContested(nowMs: number, unsent: number): Hold | undefined {
    if (!this.imposed || unsent === 0) return undefined;
    const untilMs = this.imposed.untilMs + CONTESTED_FOR_MS;
    return nowMs < untilMs ? { ...this.imposed, untilMs } : undefined;
  }
}

/** By priority, then by the waiting ahead, which decides when the crawl ends, then in turn. */
export function domainPrecedes(a: Domain, b: Domain): boolean {
  if (a.priority !== b.priority) return a.priority > b.priority;
  return a.workMs === b.workMs ? a.turn < b.turn : a.workMs > b.workMs;
}
