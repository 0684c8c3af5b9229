import { type List, scriptOf } from "../server/script.js";

// What the scripts in lua/job take and give.

export const OPEN = scriptOf("job", "open");
export const SURVEY = scriptOf("job", "memories", "survey");
export const LEAVE = scriptOf("job", "inbox", "frontier", "domains", "leave");
export const SYNC = scriptOf(
  "job",
  "inbox",
  "frontier",
  "domains",
  "shares",
  "memories",
  "news",
  "starts",
  "caps",
  "sync",
);

export const COUNTS = ["requests", "pages", "items", "refusals"] as const;
export type Counts = Record<(typeof COUNTS)[number], number>;
/** `rest` is JSON: the figures of a tally that are not counts. */
export type SavedTally = Counts & { rest?: string };

export interface StartsProgress {
  reader: string;
  read: number;
  isDone: boolean;
}

export interface DomainChange {
  domain: string;
  counts: Partial<Counts>;
  /** These two are for the holder to write. */
  memory?: Record<string, string>;
  rest?: string;
}

/** A worker's account of one cap, in units. `used` and `returned` are since its last sync. */
type Claim = { cap: string } & Record<"limit" | "used" | "returned" | "spare" | "wanted", number>;

/** What a worker tells its job in one sync. Requests go by their ids. */
export class Message {
  readonly added: [
    key: string,
    unique: boolean,
    domain: string,
    queue: string,
    score: string,
    request: string,
  ][] = [];
  readonly updated: [id: string, request: string][] = [];
  readonly finished: string[] = [];
  readonly returned: string[] = [];
  readonly orders: [domain: string, queue: string, count: number][] = [];
  readonly notes: [shelf: string, name: string, text: string | false][] = [];
  readonly changes: DomainChange[] = [];
  readonly released: string[] = [];
  readonly asked: string[] = [];
  readonly claims: Claim[] = [];
  starts: StartsProgress | undefined;
  /** Its spider has opened, and its run has not ended. */
  isOpen = false;
  wantsMore = false;
  isBusy = false;
}

export interface Grant {
  domain: string;
  memory: Record<string, string>;
  tally: SavedTally;
}

export interface QueueReport {
  domain: string;
  queue: string;
  taken: List<string>;
  left: number;
  bestId?: string;
  bestScore?: string;
}

export interface Reply {
  status: "ok";
  nowMs: number;
  granted: List<Grant>;
  /** Domains that another worker is waiting for. */
  wanted: List<string>;
  /** How many domains the worker holds beyond its share. */
  surplus: number;
  queues: List<QueueReport>;
  othersBusy: number;
  rations: Record<string, { granted: number; isScarce: boolean; isSpent: boolean }>;
  // These three are absent once the worker's round is over and another has begun.
  verdicts?: string;
  pending?: number;
  starts?: StartsProgress;
}

/** The job's own hash. A round is a pass, or a retry of a pass's failures. */
export type JobFields = Record<
  | "id"
  | "pass"
  | "round"
  | "pending"
  | "areStartsDone"
  | "isFinished"
  | "isRetrying"
  | "passBeganAtMs"
  | "roundBeganAtMs",
  string
>;

export interface Survey {
  job: JobFields | Record<string, never>;
  runs: List<string>;
  workers: List<{ name: string; domains: number }>;
  /** How many workers have let their leases run out. */
  silent: number;
  domains: List<{ domain: string; tally: SavedTally; queued: number }>;
}
