import type { RequestOptions } from "./request-options.js";

/** A method of the spider by its name, or any function while the job is held in memory. */
export type Handler = string | ((argument: any) => unknown);

/** The `Accept` header that asks for JSON. */
export const ACCEPT_JSON = "application/json, */*;q=0.8";

/** The options that a record holds just as they were given. */
export type KeptOptions = Omit<
  RequestOptions,
  | "method"
  | "headers"
  | "accept"
  | "query"
  | "body"
  | "json"
  | "form"
  | "callback"
  | "errback"
  | "timeout"
>;

/** A request as plain data. Whatever has its default value is left out, to keep queues small. */
export interface RequestRecord extends KeptOptions {
  /** Absolute, as `URL.href` gives it. */
  url: string;
  /** Upper-case. */
  method?: string;
  /** By lower-case name. */
  headers?: Record<string, string>;
  body?: Uint8Array;
  /** It was given `json`, so it asks for JSON unless some header says otherwise. */
  prefersJson?: boolean;
  callback?: Handler;
  errback?: Handler;
  timeoutMs?: number;

  // The rest is the request's history, which only the framework writes.
  depth?: number;
  /** The page that led here. */
  referer?: string;
  /** The origin that the user named, if links or redirects have since led to another. */
  homeOrigin?: string;
  /** The origin that the user last gave secret headers to, on the way to this request. */
  headersOrigin?: string;
  /** Whose token it carries, or the last request with one that led to it. Empty for the first user. */
  user?: string;
  /** Of a failure: its run had logged in to its site, so a replay must have too. */
  needsLogin?: boolean;
  /** A public page led here, so only a public address may be contacted. */
  publicOnly?: boolean;
  /** The URLs that redirected here, the first one first. */
  redirects?: readonly string[];
  /** The first request of these redirects was exempt from duplicate checks, so they are too. */
  unfilteredChain?: boolean;
  /** Of a redirect's hop: another request had its key first, so it may turn out a duplicate. */
  wasSeen?: boolean;
  /** Of a hop: the place in `redirects` from which on the chain may be asked for again. */
  chainStart?: number;
  /** Of a queued hop, whose URL may expire: when the site gave it. */
  issued?: {
    pass: number;
    atMs: number;
    /** Those that were sent at `chainStart`. */
    headers?: Record<string, string>;
    /** When the chain last went back there for a new URL. */
    renewedAtMs?: number;
    /** Its key, if it was the first with that key, and so was saved ahead of its source. */
    firstKey?: string;
  };
  /** Its chain was led here, perhaps in another's stead, and is being asked for again. */
  doubtedUrl?: string;
  /** Of a hop with `saveTo`: the file that was first asked for. It holds only while `url` is `hopUrl`. */
  file?: { id: string; url: string; hopUrl: string; askedAgainAtBytes?: number };
  /** For a URL that may be a trap: a digest of the title and links of the page that led here. */
  refererOutline?: string;
  failedAttempts?: number;
  notBeforeMs?: number;
  /** How many of its callback's items an earlier run handled before a cap or an error ended it. */
  itemsDelivered?: number;
  /** The positions of those items that failed, and must be handled again. */
  itemsLost?: readonly number[];
}

/** What gets its response. A file needs no callback. */
export function callbackOf({
  callback,
  saveTo,
}: Pick<RequestRecord, "callback" | "saveTo">): Handler | undefined {
  return callback ?? (saveTo ? undefined : "parse");
}

/**
 * Its rank in a queue. A hop goes before its equals, since the way back that a site keeps for it, or
 * its signed URL, may not last. But one that may be a link's duplicate lets that link go first.
 */
export function priorityOf({ priority = 0, chainStart, wasSeen }: RequestRecord): number {
  if (chainStart === undefined) return priority;
  return wasSeen ? Math.min(priority, 0) : priority + 0.5;
}
