// Every field that state folder 2, cache v2 and Redis format 2 can hold, most of them rarer than a
// fixture can show. This compiles only while none is renamed or retyped, and each new one is optional.
import type { RequestRecord } from "../../core/dist/request/request-record.js";
import type { Cookie } from "../../engine/dist/cookies/cookie.js";
import type { CacheEntry } from "../../engine/dist/fetch/cache/cache-folder.js";
import type { Version } from "../../engine/dist/files/versions.js";
import type { Totals } from "../../engine/dist/store/disk/layout.js";
import type { NOTES } from "../../engine/dist/store/notes.js";

type Kinds = typeof NOTES;
type Notes = { [Kind in keyof Kinds]?: Parameters<Kinds[Kind]["write"]>[1] };

declare const [text, count, flag, absent]: [string, number, boolean, null];
declare const counts: Record<string, number>;
declare const headers: Record<string, string>;

export const request: RequestRecord = {
  url: text,
  method: text,
  headers,
  body: new Uint8Array(),
  prefersJson: flag,
  callback: text,
  errback: text,
  meta: {},
  priority: count,
  dontFilter: flag,
  retry: flag,
  timeoutMs: count,
  maxResponseSize: count,
  acceptTypes: [text],
  handleStatuses: [count],
  encoding: text,
  proxy: text,
  cookieJar: text,
  saveTo: text,
  lastmod: text,
  label: text,
  render: { waitFor: text, unless: text, scroll: count, act: text, screenshot: flag },
  depth: count,
  referer: text,
  homeOrigin: text,
  headersOrigin: text,
  user: text,
  needsLogin: flag,
  publicOnly: flag,
  redirects: [text],
  unfilteredChain: flag,
  wasSeen: flag,
  chainStart: count,
  issued: { pass: count, atMs: count, headers, renewedAtMs: count, firstKey: text },
  doubtedUrl: text,
  file: { id: text, url: text, hopUrl: text, askedAgainAtBytes: count },
  refererOutline: text,
  failedAttempts: count,
  notBeforeMs: count,
  itemsDelivered: count,
  itemsLost: [count],
};

export const notes: Notes = {
  pass: {
    number: count,
    id: text,
    day: text,
    isFinished: flag,
    isRunning: flag,
    isRetrying: flag,
    startsRead: count,
    areStartsDone: flag,
    pagesBefore: count,
    itemsBefore: count,
    hasVariants: flag,
    changesSince: count,
    firstLogin: { key: text, token: text },
  },
  owner: { name: text, args: text, source: text as "list" | "fields" | "code", starts: text },
  verdict: {
    pass: count,
    failure: text,
    missed: [{ name: "filled", field: text, expected: count, actual: count, message: text }],
    lastGoodItems: count,
    baseline: { lastGoodItems: count, replaces: flag, reportsChanges: flag, isSameJob: flag },
    run: { errors: count, pages: count, brokenPages: count, items: count },
  },
  domainLimits: {
    pass: count,
    throttles: {},
    unsent: count,
    answered: [text],
    clockErrorMs: count,
  },
  tally: {
    requests: count,
    pages: count,
    items: count,
    refusals: count,
    peakConcurrency: count,
    minGapMs: absent,
    heldMs: counts,
    delayMs: count,
    delaySetBy: absent,
  },
  stalled: {
    atMs: count,
    isPause: flag,
    pass: count,
    wall: { type: text as "page" | "redirect" | "failure", key: text, checksum: count },
  },
  goodPages: { pass: count, pages: [{ request: text, answer: { type: "page", key: count } }] },
  answered: count,
  failed: {
    kind: "status",
    message: text,
    status: count,
    atMs: count,
    pass: count,
    request: text,
    goneSinceMs: count,
    isDead: flag,
  },
  page: {
    etag: text,
    lastModified: text,
    lastmod: text,
    callback: text,
    atMs: count,
    confirmedAtMs: count,
    pass: count,
    yielded: [text],
    inputs: text,
    items: count,
    empty: counts,
  },
  file: {
    file: { path: text, bytes: count, sha256: text },
    modifiedAtMs: count,
    url: text,
    headers,
    pass: count,
  },
  vital: 1,
  list: 1,
  open: count,
  given: count,
  notice: {
    pass: count,
    revision: count,
    chains: count,
    exits: [text],
    isWanted: flag,
    isPassed: flag,
  },
  behindNotice: { pass: count, request: text },
  item: { key: text, json: text },
  sighting: {
    pass: count,
    version: text,
    item: { key: text, json: text },
    isDoubted: flag,
    hasMoved: flag,
    missed: { since: count, sinceMs: count },
  },
  source: {
    url: text,
    referer: text,
    depth: count,
    pass: count,
    state: text as "read" | "unread" | "gone" | "redirected",
    since: count,
    sinceMs: count,
    parsedIn: count,
    gainedIn: count,
    isGated: flag,
    failures: { count, checksum: count, since: count, sinceMs: count },
    lacksFile: flag,
    hasGoneFetch: flag,
    hasLinks: flag,
    deepLinks: counts,
    nextPage: text,
    wasNextPage: flag,
    emptied: { since: count, gaveIn: count, isNew: flag },
    isList: flag,
    leadsTo: text,
    chainFrom: text,
    missed: { since: count, sinceMs: count },
  },
  movedFrom: text,
  movedTo: text,
  crashes: count,
};

/** Beside the stats, which the manual shows. */
export const evidence: Partial<NonNullable<Notes["stats"]>["evidence"]> = {
  starts: count,
  badStarts: count,
  brokenRequests: count,
  lostPages: count,
  closedPages: count,
  fetches: count,
  files: { saved: count, failed: count },
  vanishedLists: count,
  fill: { items: count, filled: counts },
  unchanged: { items: count, empty: counts },
  uncountedPages: count,
};

export const totals: Totals = { nextId: count, pass: count, handlers: [[text, count]] };

export const cookie: Cookie = {
  name: text,
  value: text,
  domain: text,
  hostOnly: flag,
  path: text,
  secure: flag,
  expiresMs: count,
  httpOnly: true,
  priority: count as -1 | 1,
  renews: text,
};

export const partOfFile: Version = {
  source: text,
  validator: text,
  lastModified: text,
  codings: text,
  totalBytes: count,
};

export const cacheEntry: Omit<CacheEntry, "response"> = {
  storedAtMs: count,
  answered: { run: text, tick: count },
  standing: {
    sent: { run: text, tick: count },
    hasCookies: flag,
    given: text,
    sources: [text],
    after: { run: text, tick: count },
  },
};
