import type { Response } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { Step } from "../lib/compose.js";
import type { Origin } from "../scheduler/domain.js";
import type { Permit, PermitWatcher } from "../scheduler/permit.js";
import type { Turn } from "../scheduler/scheduler.js";
import type { Activity } from "../stats/activities.js";
import type { Unpacked } from "../transport/read-body.js";
import type { Exchange, WholeResponse, WireResponse } from "../transport/transport.js";
import type { Retractions } from "./retractions.js";

/** One request on its way down the fetch chain. */
export interface Call {
  readonly request: RequestRecord;
  readonly origin: Origin;
  /** robots.txt stays out of the stats and the events. A probe bypasses the cache. */
  readonly purpose: "page" | "robots" | "probe";
  /** Only for a request from the queue. */
  readonly turn?: Turn;
  /** The answer that it was given has turned out to be a wall's. */
  readonly onRetracted?: (wasRedirected: boolean) => void;
  readonly activity?: Activity;
  /** A middleware made it, by `this.fetch`. */
  isFromMiddleware?: boolean;
  /** Only for a request that a rendered page makes. */
  readonly ofPage?: PageCall;
  /** Its domain's other requests wait for it, so it must not wait for their answers. */
  readonly isAlone?: boolean;
  /** Takes a good answer's body, in place of memory. */
  readonly sink?: BodySink;

  // A step sets these for the steps below it.
  /** Its host has gone down since it set out, so it must wait after all. */
  isHeldBack?: () => boolean;
  /** The request as it was before the spider's middleware, if there is any. */
  asked?: RequestRecord;
  cookieWatcher?: CookieWatcher;
  permit?: Permit;
  /** Gives the `Cookie` header: the user's own, if there is one, merged with the jar's. */
  cookies?: (pasted: string | undefined) => string | undefined;
}

export interface PageCall extends PermitWatcher {
  /** It is for a script, a style or the like, and not for content. */
  readonly isAsset: boolean;
  /** It goes to an origin that only the page has named. */
  readonly isLedAway: boolean;
  /** Aborts when the page no longer wants the answer. */
  readonly signal: AbortSignal;
}

export interface BodySink {
  /** The headers to send, with those that say which bytes it lacks. */
  headersFor(exchange: Exchange): Record<string, string>;
  /** Calls `onFlowing` once it is plain that the body is no block page, and may take long. */
  receive(head: WireResponse, onFlowing: () => void): Promise<Received>;
}

export type Received = Unpacked & Pick<WholeResponse, "wireBytes"> & Pick<Download, "isStreamed">;

export interface CookieWatcher {
  /** The request takes the cookies as they are now. */
  onRead(): void;
  /** The response's cookies have just been stored. */
  onStored(response: WholeResponse, hasChanged: boolean): void;
}

/** A response on its way back up. */
export interface Download {
  readonly response: Response;
  /** The same, as the transport gave it. A middleware's own response has the last one's, if any. */
  readonly wire: WholeResponse | undefined;
  /** The status or the spider's `isBlocked` says that the site wants fewer requests. */
  refusal?: "status" | "blocked";
  /** Its type is not in `acceptTypes`, so its body was not read. */
  readonly isDeclined?: boolean;
  /** Its body went to the call's sink, and is not in the response. */
  readonly isStreamed?: boolean;
  /** For one from the cache: how long ago it was fetched. */
  readonly ageMs?: number;
  /** Its body is what the page's scripts made of `wire`. */
  readonly isRendered?: boolean;
  /** Whoever keeps it adds the way to forget it, in case it turns out to be a wall's. */
  retractions?: Retractions;
}

/** Gets one response. It follows no redirect and makes no retry. */
export type Fetch = (call: Call) => Promise<Download>;
export type FetchStep = Step<Call, Download>;

/** One that a middleware made from nothing counts as public, which is the careful guess. */
export function isPublic({ wire }: Download): boolean {
  return wire?.isPublic ?? true;
}
