import type { Answer } from "@crawl/core";
import type { Answer as WallAnswer } from "../fetch/walls/answer.js";
import type { Wait } from "../scheduler/shared-limits.js";

/**
 * One crawl's line to the hub. All that crosses it can be cloned, and is a length of time rather
 * than a time, so the crawl may be in another thread or go by another clock.
 */
export interface HubLink {
  /** The crawl has work for a domain, and its limits are to hold for all. */
  declare(claim: Claim, saved?: Saved): void;
  /** Gives a ticket for one send, or else a wait and a place in the domain's line. */
  ask(claim: Claim): Promise<Grant | Wait>;
  sent(ticket: number): void;
  answered(ticket: number, outcome: Outcome): void;
  release(ticket: number): void;
  /** A crawl that holds tickets says this often that it has not hung. */
  renew(): void;

  /** Gives the file, if need be once another crawl has fetched it. Nothing: this one is to fetch it. */
  getRobots(claim: Claim, name: RobotsName): Promise<SharedRobots | undefined>;
  /** Ends the fetch that `getRobots` asked for, with no file if it failed. */
  putRobots(name: RobotsName, file?: SharedRobots): void;

  raiseWall(wall: SharedWall): void;
  /** Gives the time until the crawl's turn to probe the origin. */
  bookProbe(origin: string): Promise<number>;
  liftWall(origin: string): void;

  /** Waits until there is news for the crawl. Gives nothing once it has left. */
  listen(): Promise<News[] | undefined>;
  /** Frees all that the crawl holds. Its owner calls it for a crawl that was killed. */
  leave(): void;
}

export interface Claim {
  /** The crawl's own key for the domain. Another may group the same host otherwise. */
  readonly domain: string;
  readonly host?: string;
  /** Its `Terms` as text, which is far cheaper to clone and to compare. */
  readonly terms: string;
}

/** The throttles of a domain as an earlier run left them, and the time by the crawl's clock. */
export interface Saved {
  readonly throttles: unknown;
  readonly nowMs: number;
}

export interface Grant {
  readonly ticket: number;
  /** Other crawls use the domain too. */
  readonly isShared: boolean;
}

export type Outcome = Omit<Answer, "nowMs" | "sentAtMs" | "load">;

export interface RobotsName {
  readonly origin: string;
  /** A digest of what the site sees of whoever asks. */
  readonly asker: string;
}

export interface SharedRobots {
  readonly body: Uint8Array;
  readonly freshForMs: number;
  /** The site might have given another asker another answer. */
  readonly isPersonal: boolean;
}

export interface SharedWall {
  readonly origin: string;
  readonly answer: Omit<WallAnswer, "failure">;
  /** What the live view calls the wait. */
  readonly limit: string;
  readonly maxWaitMs: number;
}

export type News =
  | { readonly type: "turn"; readonly domain: string }
  | { readonly type: "pause"; readonly domain: string; readonly retryAfterMs: number }
  | { readonly type: "wall"; readonly wall: SharedWall }
  | { readonly type: "lifted"; readonly origin: string };

/** How often `renew` is due. */
export const RENEW_EVERY_MS = 2000;
