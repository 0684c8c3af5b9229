import type { DomainGrant } from "@crawl/engine/plugin";
import pDefer from "p-defer";
import { scriptOf } from "../server/script.js";

// What the scripts in lua/job take and give.

const FRONTIER = ["inbox", "frontier", "domains"];
export const OPEN = scriptOf("job", "format", "record", "open");
export const CLAIM = scriptOf("job", "claim");
export const SUMMARY = scriptOf("job", "format", "record", "notes", "summary");
export const LEAVE = scriptOf("job", ...FRONTIER, "leave");
export const SYNC = scriptOf(
  "job",
  ...FRONTIER,
  "shares",
  "notes",
  "reply",
  "starts",
  "caps",
  "sync",
);

/** A worker's account of one cap, in units. `used` and `returned` are since its last sync. */
type Claim = { cap: string } & Record<"limit" | "used" | "returned" | "spare" | "wanted", number>;
type Added = Record<"key" | "domain" | "queue" | "score" | "request", string> & {
  unique: boolean;
  formerKey?: string;
};

/** What a worker tells its job in one sync, beside what the engine adds. Requests go by their ids. */
export class Message {
  readonly added: Added[] = [];
  readonly updated: [id: string, request: string][] = [];
  readonly finished: string[] = [];
  readonly returned: string[] = [];
  readonly orders: [domain: string, queue: string, count: number][] = [];
  /** `false` deletes one. */
  readonly notes: Record<string, string | false> = {};
  /** Domains that it gives up, and those that it waits for. */
  readonly released: string[] = [];
  readonly asked: string[] = [];
  readonly claims: Claim[] = [];
  changes: object[] = [];
  starts: object | undefined;

  /** It gives nothing if the lease has expired. */
  readonly reply = pDefer<Reply | undefined>();

  constructor() {
    this.reply.promise.catch(() => {}); // Nobody may be waiting for it.
  }
}

export interface QueueReport {
  domain: string;
  queue: string;
  taken: string[];
  left: number;
  bestId?: string;
  bestScore?: string;
}

export interface Reply {
  /** Unless it is "ok", there is nothing else. */
  status: "ok" | "expired" | "gone";
  nowMs: number;
  granted: DomainGrant[];
  /** Domains that another worker is waiting for. */
  wanted: string[];
  /** How many domains the worker holds beyond its share. */
  surplus: number;
  queues: QueueReport[];
  othersBusy: number;
  caps: Record<string, { granted: number; isScarce: boolean; isSpent: boolean }>;
  // These three are absent once the worker's round is over and another has begun.
  /** A "1" for each added request that was queued, and a "0" for each duplicate. */
  queued?: string;
  pending?: number;
  starts?: { reader: string; read: number; isDone: boolean };
}
