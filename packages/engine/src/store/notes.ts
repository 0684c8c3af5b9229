import type { CrawlResult, FailureKind, SavedFile } from "@crawl/core";
import type { LimitsNote } from "../scheduler/saved-limits.js";
import type { Tally } from "../scheduler/tallies.js";
import type { RunCounts } from "../stats/evidence.js";
import type { SavedStats } from "../stats/stats.js";
import type { Job } from "./job.js";

// All that a saved job stores beside its queues: each note's name and shape. Users' jobs hold these,
// so a name never changes, and a new field is optional.

/** Notes to write, by name. `undefined` deletes one. */
export type Notes = Map<string, string | undefined>;

export type NoteReader = Pick<Job, "readNote" | "readNotes">;

/** One kind of note. If its name ends in a slash there are many, told apart by an id, which `suffix` follows. */
class Note<Value> {
  constructor(
    readonly name: string,
    private readonly codec: Pick<JSON, "parse" | "stringify"> = JSON,
    private readonly suffix = "",
  ) {}

  async read(job: Pick<Job, "readNote">, id = ""): Promise<Value | undefined> {
    const text = await job.readNote(this.name + id + this.suffix);
    return text === undefined ? undefined : this.codec.parse(text);
  }

  async *readAll(job: Pick<Job, "readNotes">): AsyncIterable<[id: string, value: Value]> {
    for await (const [name, text] of job.readNotes(this.name)) {
      if (!name.endsWith(this.suffix)) continue;
      const id = name.slice(this.name.length, name.length - this.suffix.length);
      yield [id, this.codec.parse(text)];
    }
  }

  /** `undefined` deletes it. */
  write(notes: Notes, value: Value | undefined, id = ""): Notes {
    const text = value === undefined ? undefined : this.codec.stringify(value);
    return notes.set(this.name + id + this.suffix, text);
  }
}

const TEXT = { parse: String, stringify: String };

export const NOTES = {
  pass: new Note<Pass>("pass"),
  owner: new Note<Owner>("owner"),
  verdict: new Note<VerdictNote>("verdict"),
  /** Written by `Stats.save()`. */
  stats: new Note<SavedStats>("stats"),
  /** The output's checkpoint. */
  output: new Note<string>("outputs", TEXT),
  /** `this.state`, by `encodeValue`. */
  state: new Note<string>("state", TEXT),
  crawlLimits: new Note<LimitsNote>("throttles"),
  /** By domain. */
  domainLimits: new Note<DomainLimitsNote>("domain/"),
  tally: new Note<Tally>("tally/"),
  /** By cookie domain and jar, as `CookieJars` gives them. */
  cookies: new Note<string>("cookies/", TEXT),
  /** By origin. */
  stalled: new Note<StallNote>("stalled/"),
  goodPages: new Note<GoodPagesNote>("good/"),
  /** By registrable domain, a space, and the cookie jar. */
  loginSource: new Note<LoginSourceNote>("loginSource/"),
  /** By origin: when it last served a page. */
  answered: new Note<number>("answered/"),
  /** By request key. */
  failed: new Note<FailureNote>("failed/"),
  page: new Note<PageNote>("page/"),
  /** By a digest of the request and of its `saveTo`. */
  file: new Note<FileNote>("file/"),
  /** By request key: other pages are reached through it, so it is never skipped as dead. */
  vital: new Note<1>("vital/"),
  /** By request key: it has led to a next page or been one, or has given new links and no item. */
  list: new Note<1>("list/"),
  /** By the key of a link: the last pass in which it gave an item or a new link. */
  gave: new Note<number>("gave/"),
  /** By request key: the last pass in which a redirect's hop was free to give its page, and in which one did. */
  open: new Note<number>("open/"),
  given: new Note<number>("given/"),
  /** By a digest of its jar and URL. */
  notice: new Note<NoticeNote>("notice/"),
  /** By that digest, a slash and its place among the arrivals: a chain's last hop, by `encodeRecord`. */
  behindNotice: new Note<{ pass: number; request: string }>("behind/"),

  /** By the digest of an item's key: the last pass that had such an item. In a shared job, also which request gave it. */
  itemKey: new Note<string>("key/", TEXT),

  // Only with `--changes`:
  /** The checkpoint of its file. */
  changesOutput: new Note<string>("changes", TEXT),
  /** By the digest of an item's key. It and the next sort beside `itemKey`, so one block on disk has all three. */
  item: new Note<ItemNote>("key/", JSON, "/item"),
  /** By that digest and a request's key. */
  sighting: new Note<SightingNote>("key/", JSON, "/seen"),
  /** By request key. */
  source: new Note<SourceNote>("source/"),
  /** Until the pass ends, for a redirect whose target has changed: the old key by the new, and the new by the old. */
  movedFrom: new Note<string>("movedFrom/", TEXT),
  movedTo: new Note<string>("movedTo/", TEXT),

  // Only in a shared job:
  /** By worker: what its run has counted. */
  workerStats: new Note<WorkerStatsNote>("stats/"),
  starts: new Note<StartsNote>("starts"),
  /** The number of a pass, a space, and its `firstLogin` as JSON. */
  firstLogin: new Note<string>("login", TEXT),
  /** By a request's id and key: how many workers have died while they had it. */
  crashes: new Note<number>("crashes/"),
};

/** One sweep of a job, from its start requests to an empty queue. It may take many runs. */
export interface Pass {
  number: number;
  /** Tells it from the passes of other jobs, in a database that they all write to. */
  id?: string;
  /** The local day on which it began, as `{date}` gives it. */
  day?: string;
  isFinished: boolean;
  /** Set while a run is under way, so that the next one knows if it crashed. */
  isRunning: boolean;
  /** What is pending is only the failures, tried again. */
  isRetrying: boolean;
  /** How many start requests have been read, and whether that was all of them. */
  startsRead: number;
  areStartsDone: boolean;
  /** The counts when a cap last ended a run. The next run's caps count from here. */
  pagesBefore: number;
  itemsBefore: number;
  /** Its keys go by jars and headers, and not by the spelling of escapes. A pass keeps the rule that it began with. */
  hasVariants?: boolean;
  /** It is run with `--changes`, and so was every pass from the one of this number on. */
  changesSince?: number;
  /** The key of the first page whose links had a token, and that token's digest. */
  firstLogin?: { key: string; token: string };
}

/** Who began a pass, and from where. It holds only digests, and none of a known credential. */
export interface Owner {
  name: string;
  args: string;
  source?: "list" | "fields" | "code";
  /** A digest of the start requests, if they can be known before the crawl begins. */
  starts?: string;
}

/** The verdict on the last pass that was finished. */
export interface VerdictNote extends Pick<CrawlResult, "failure" | "missed"> {
  pass: number;
  baseline: Baseline;
  /** The run that finished it. */
  run?: RunCounts;
  /** The items of the last good pass, and how many of its requests were turned away. */
  lastGoodItems?: number;
  lastGoodTurnedAway?: number;
}

/** What the number of a pass's items is compared with. */
export interface Baseline {
  /** How many the last good result had. */
  lastGoodItems?: number;
  /** How many requests were turned away in the pass that gave it. */
  lastGoodTurnedAway?: number;
  /** An output was given with `-O`, which is what calls for the defaults. */
  replaces: boolean;
  /** So does `--changes`, for `maxShrink`. */
  reportsChanges?: boolean;
  /** An earlier pass of the same job gave that result. */
  isSameJob: boolean;
}

export interface DomainLimitsNote extends LimitsNote {
  /** The one in which `answered` counts. */
  pass: number;
}

/**
 * What the holders of a domain in a shared job pass on: `limits`, a `DomainLimitsNote` as JSON; its
 * `cookies/` notes; and `orphaned`, which the server sets if the last holder died.
 */
export type DomainNotes = Record<string, string>;

export const COUNTS = ["requests", "pages", "items", "refusals"] as const;
export type Counts = Pick<Tally, (typeof COUNTS)[number]>;
/** A tally in a shared job. The server adds up the counts. `rest` is the other figures, as JSON. */
export type SharedTally = Counts & { rest?: string };

export interface WorkerStatsNote {
  startedAtMs: number;
  stats: SavedStats;
}

/** Which worker reads the start requests, and how far it has come. */
export interface StartsNote {
  reader: string;
  read: number;
  isDone: boolean;
}

/** An origin that is behind a wall, or that has kept a run from finishing. */
export interface StallNote {
  /** When it first stalled a run. */
  atMs?: number;
  /** It did so by a wait that it asked for, and not by a wall. */
  isPause?: boolean;
  /** What the wall answers, and in which pass. */
  wall?: NotedAnswer;
  pass?: number;
}

interface NotedAnswer {
  type: "page" | "redirect" | "failure";
  key: string | number;
  checksum?: number;
}

/** Pages to test an origin with. Each request is by `encodeRecord`. */
export interface GoodPagesNote {
  pass: number;
  pages: { request: string; answer: NotedAnswer }[];
}

/** How a cookie jar was logged in to a site, and the last pass that was. `page` is by `encodeRecord`. */
export interface LoginSourceNote {
  pass: number;
  page?: string;
  form?: string;
  account: string;
  isPlain: boolean;
}

/** A page that chains of redirects have ended at, which may be a consent or login page. */
export interface NoticeNote {
  pass: number;
  /** Rises with each change. */
  revision: number;
  chains: number;
  /** Digests of the URLs that its links were redirected to. */
  exits: string[];
  /** The URLs behind it are to be asked for again. A lone one may be only the spider's way to a login form. */
  isWanted?: boolean;
  isPassed?: boolean;
}

export interface FailureNote {
  kind: FailureKind;
  message: string;
  status?: number;
  atMs: number;
  pass: number;
  /** By `encodeRecord`, and ready to be queued again. */
  request: string;
  /** Its URL without the secrets that only the run knew. */
  shownUrl?: string;
  /** For a page that was not found: when that was first seen, in an unbroken row of passes. */
  goneSinceMs?: number;
  /** It gave 410, or 404 in two passes running. */
  isDead?: boolean;
}

/** A file that `saveTo` has written, and the last pass that found it current. */
export interface FileNote {
  file: SavedFile;
  /** The file's own time on disk, which tells whether it has been touched since. */
  modifiedAtMs: number;
  /** After redirects. */
  url: string;
  headers: Record<string, string>;
  pass: number;
}

/** For `incremental`: a page's validators, and what its callback gave. */
export interface PageNote {
  etag?: string;
  lastModified?: string;
  lastmod?: string;
  callback?: string;
  /** When its callback last ran. */
  atMs: number;
  /** When the server last said that it was unchanged. */
  confirmedAtMs?: number;
  pass: number;
  /** The requests that it led to, by `encodeRecord`. */
  yielded: string[];
  /** A digest of the spider's code and the request's `meta`. A note without one is trusted. */
  inputs?: string;
  /** How many items it gave, and in how many of them each expected field was empty. */
  items?: number;
  empty?: Record<string, number>;
}

/** For `--changes`: an item as it was last reported. Both are JSON. */
export interface ItemNote {
  key: string;
  json: string;
}

/** For `--changes`: that a page has given an item. */
export interface SightingNote {
  /** The last pass in which it did. */
  pass: number;
  /** A digest of the last version from this page that was believed. */
  version?: string;
  /** What it gave, if that was not the reported version. */
  item?: ItemNote;
  /** A fetch had failed by then. */
  isDoubted?: boolean;
  /** It was given under the URL whose place this page has taken. */
  hasMoved?: boolean;
  /** The page no longer gives it, and its removal is held back. */
  missed?: Missed;
}

/** The pass and the time in which something was first found missing. */
export interface Missed {
  since: number;
  sinceMs: number;
}

/** For `--changes`: what became of a page in the last pass that reached it. */
export interface SourceNote {
  url: string;
  referer?: string;
  depth?: number;
  pass: number;
  state: "read" | "unread" | "gone" | "redirected";
  /** The pass and the time from which it has been in that state. */
  since: number;
  sinceMs: number;
  /** The last pass in which its callback ran to its end, and the last in which it gave an item that was new to it. */
  parsedIn?: number;
  gainedIn?: number;
  /** It is unread because it redirects to a login or the like, which may yet lead back to it. */
  isGated?: boolean;
  /**
   * Its fetches that failed, other than by 404 or 410: how many, a checksum of their URLs, the pass
   * from which they have been the same ones, and when their number last rose.
   */
  failures?: { count: number; checksum: number; since: number; sinceMs: number };
  /** One of its files failed, in any way. */
  lacksFile?: boolean;
  /** A `this.fetch` of its callback answered 404 or 410. */
  hasGoneFetch?: boolean;
  /** It led to other pages then. */
  hasLinks?: boolean;
  /** By URL: its links that lie beyond `maxDepth`, and the pass from which it has had each. */
  deepLinks?: Record<string, number>;
  /** It is a list, and this is its one link for its own callback. */
  nextPage?: string;
  /** It is gone, and was a list's next page. */
  wasNextPage?: boolean;
  /**
   * It is a list that gives nothing: the pass from which that is so, and the last one in which it gave.
   * One that `isNew` has never given and may be no list. Its `gaveIn` is the pass before it appeared.
   */
  emptied?: { since: number; gaveIn: number; isNew?: boolean };
  /** It has given several items, or none and the first link to some page. */
  isList?: boolean;
  /** The key of the request that it last redirected to. */
  leadsTo?: string;
  /** It was reached by redirects, which began at this URL. */
  chainFrom?: string;
  /** It is no longer reached, and may be hidden behind a page that cannot be read. */
  missed?: Missed;
}
