import { type Answer, Spider, type SpiderSettings } from "@crawl/core";
import { resolveSettings, type Settings } from "@crawl/core/internal";
import { VirtualClock } from "crawl-testkit";
import { pagesOf, simulate } from "../crawl/simulate.helper.js";
import { Alarms } from "../lib/alarms.js";
import { deferred } from "../lib/deferred.js";
import { Domain } from "../scheduler/domain.js";
import { Scheduler } from "../scheduler/scheduler.js";
import { emptyTally } from "../scheduler/tallies.js";
import type { PaceChange } from "./throttle-stack.js";
import { isServed } from "./refusal.js";
import { Throttles } from "./throttles.js";

/** Off the whole second, so that rounded resets are put to the test. */
export const START_MS = Date.UTC(2030, 0, 1) + 370;
export const IDLE = { inFlight: 0, unsent: 0 };

export interface Reply {
  status?: number;
  failure?: Answer["failure"];
  headers?: Record<string, string>;
  blocked?: boolean;
  /** The time that the server takes. */
  takesMs?: number;
  ownLagMs?: number;
}

interface Visit {
  status: number | undefined;
  startMs: number;
  endMs: number;
}

/** Answers a request that arrives at this time. */
export type Server = (nowMs: number, page: number) => Reply;

/** Resolving takes longer than most uses of a stack, and some tests make thousands. */
const resolved = new WeakMap<SpiderSettings, Settings>();

export function settingsOf(fields: SpiderSettings): Settings {
  if (!resolved.has(fields)) resolved.set(fields, resolveSettings(new Spider(), fields).settings);
  return resolved.get(fields)!;
}

export function seeded(seed: number) {
  let state = Math.imul(seed, 2654435761);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };
}

const seedsUpTo = (length: number) => Array.from({ length }, (_, index) => index + 1);

/** For a claim about every run. The suite tries three; `SEEDS=100` tries a hundred. */
export const SEEDS = seedsUpTo(Number(process.env.SEEDS ?? 3));

/** For a claim about most runs: the results on seeds 1 to 100. */
export async function onHundredSeeds<Result>(run: (seed: number) => Promise<Result>) {
  const results: Result[] = [];
  for (const seed of seedsUpTo(100)) results.push(await run(seed));
  return results;
}

/** Of a hundred figures, the one at this rank: 1 is the least, and 100 the greatest. */
export function percentile(figures: number[], rank: number): number {
  return figures.toSorted((a, b) => a - b)[rank - 1]!;
}

export function throttlesOf(fields: SpiderSettings = {}, seed = 1) {
  const notices: PaceChange[] = [];
  const throttles = new Throttles(settingsOf(fields), {
    announce: (change) => notices.push(change),
    random: seeded(seed),
  });
  return { throttles, notices, stack: throttles.forDomain("a.test") };
}

export function answerOf(parts: Partial<Answer>): Answer {
  const { nowMs = START_MS } = parts;
  const timing = { nowMs, sentAtMs: nowMs - 10, latencyMs: 10, ownLagMs: 0 };
  return { url: "http://a.test/", headers: {}, blocked: false, load: IDLE, ...timing, ...parts };
}

export interface Scenario {
  pages: number;
  settings?: SpiderSettings;
  /** The time on the wire, each way. By default the way back takes 1 ms. */
  travelMs?: () => number;
  /** Moves the state to a new stack after every answer, as a restart or another worker would. */
  restarts?: boolean;
  /** Begins with a saved state, this long after `START_MS`. */
  resumes?: { saved: unknown; afterMs: number };
  /** Seeds the throttles' own jitter. */
  seed?: number;
}

interface Attempt {
  page: number;
  number: number;
}

const ATTEMPTS = 5;

/**
 * Asks the real scheduler for a permit for each page of one domain, on the virtual clock. That is
 * many times quicker than a whole crawl, which is where to test retries and outages.
 */
export async function sendPages(server: Server, scenario: Scenario) {
  const { pages, settings = {}, travelMs, resumes } = scenario;
  const { throttles, notices, stack } = throttlesOf(settings, scenario.seed);
  stack.restore(resumes?.saved);
  let ownLagMs = 0;
  const clock = Object.assign(await clockAtStart(resumes?.afterMs), { busyForMs: () => ownLagMs });
  const scheduler = new Scheduler(clock, new Alarms(clock), throttles.crawl);
  const domain = new Domain("a.test", stack, emptyTally());
  const visits: Visit[] = [];
  const { concurrentRequests } = settingsOf(settings);
  const queue: Attempt[] = Array.from({ length: pages }, (_, page) => ({ page, number: 1 }));
  const done = deferred();
  let [taken, sending, served, refused, ended] = [0, 0, 0, 0, 0];

  /** Tells whether the page was served. */
  async function send(page: number): Promise<boolean> {
    const permit = await scheduler.permit(domain);
    permit.sent();
    if (travelMs) await clock.sleep(travelMs());
    const startMs = clock.now();
    const reply = server(startMs, page);
    const { failure, headers = {}, blocked = false, takesMs = 0, ownLagMs: lagMs = 0 } = reply;
    const status = failure ? undefined : (reply.status ?? 200);
    const outcome = { url: `http://a.test/${page}`, status, failure, headers, blocked };
    visits.push({ status, startMs, endMs: startMs + takesMs });
    await clock.sleep(takesMs + (travelMs?.() ?? 1) + lagMs);
    ownLagMs = lagMs;
    permit.answered(outcome);
    permit.release();
    if (scenario.restarts) restart();
    return isServed(outcome);
  }

  function restart() {
    const fresh = throttles.forDomain(domain.key);
    fresh.restore(JSON.parse(JSON.stringify(domain.throttles.save())));
    Object.assign(domain, { throttles: fresh });
  }

  /** A retry goes to the back. Asking for every permit at once would only keep the collector busy. */
  function sendMore(): void {
    while (sending <= concurrentRequests && taken < queue.length)
      attempt(queue[taken++]!).catch(done.reject);
  }

  async function attempt({ page, number }: Attempt): Promise<void> {
    sending++;
    const wasServed = await send(page);
    sending--;
    sendMore();
    if (wasServed) served++;
    else refused++;
    if (!wasServed && number < ATTEMPTS) {
      await clock.sleep(250 * 2 ** number);
      queue.push({ page, number: number + 1 });
      sendMore();
    } else if (++ended === pages) done.resolve();
  }

  scheduler.open({ hasRoom: () => false, start() {}, onSettled() {}, onError: done.reject });
  sendMore();
  await clock.run(done.promise, { onlyPromises: true });
  const elapsedMs = clock.now() - START_MS;
  const perSecond = (served * 1000) / elapsedMs;
  return {
    visits,
    notices,
    stack: domain.throttles,
    lost: pages - served,
    refused,
    elapsedMs,
    perSecond,
  };
}

/** Runs a whole crawl of one domain, with AutoThrottle on. */
export async function crawlPages(server: Server, pages: number, limits: SpiderSettings = {}) {
  const clock = await clockAtStart();
  const visits: Visit[] = [];
  const reply = ({ path }: { path: string }) => {
    const [startMs, page] = [clock.now(), Number(path.slice(1))];
    const { status = 200, headers, takesMs = 0 } = server(startMs, page);
    visits.push({ status, startMs, endMs: startMs + takesMs });
    return { status, headers, latencyMs: takesMs + 1 };
  };
  const fields = { startUrls: pagesOf("a.test", pages), autoThrottle: true, ...limits };
  const { stats, logs, tookMs } = await simulate(fields, { clock, reply });
  return {
    visits,
    notices: logs.filter(({ limit }) => limit).map(({ msg }) => ({ message: msg })),
    lost: pages - stats.pagesCount,
    refused: visits.length - stats.pagesCount,
    perSecond: (stats.pagesCount * 1000) / tookMs,
  };
}

async function clockAtStart(afterMs = 0): Promise<VirtualClock> {
  const clock = new VirtualClock();
  await clock.run(clock.sleep(START_MS + afterMs - clock.now()));
  return clock;
}

/** What a limiter makes of one request. */
export interface Verdict {
  isAllowed: boolean;
  remaining: number;
  resetAtMs: number;
}

export type Limiter = (nowMs: number) => Verdict;

/** Its windows follow the clock, or else each opens with its first request. */
export function fixedWindow(limit: number, windowMs: number, followsClock = false): Limiter {
  let resetAtMs = 0;
  let used = 0;
  return (nowMs) => {
    if (nowMs >= resetAtMs) {
      resetAtMs = nowMs - (followsClock ? nowMs % windowMs : 0) + windowMs;
      used = 0;
    }
    return { isAllowed: ++used <= limit, remaining: Math.max(0, limit - used), resetAtMs };
  };
}

export function slidingLog(limit: number, windowMs: number): Limiter {
  let log: number[] = [];
  return (nowMs) => {
    log = log.filter((atMs) => atMs + windowMs > nowMs);
    const isAllowed = log.length < limit;
    if (isAllowed) log.push(nowMs);
    return { isAllowed, remaining: limit - log.length, resetAtMs: log[0]! + windowMs };
  };
}

/** Its reset is when the next request would be allowed. */
export function leakyBucket(perSecond: number, burst: number): Limiter {
  let tokens = burst;
  let filledAtMs = START_MS;
  return (nowMs) => {
    tokens = Math.min(burst, tokens + ((nowMs - filledAtMs) * perSecond) / 1000);
    filledAtMs = nowMs;
    const isAllowed = tokens >= 1;
    if (isAllowed) tokens--;
    const resetAtMs = nowMs + ((1 - (tokens % 1)) * 1000) / perSecond;
    return { isAllowed, remaining: Math.floor(tokens), resetAtMs };
  };
}

/** Serves this many requests at a time, and queues the rest. */
export function workerPool(workers: number, serviceMs: (page: number) => number): Server {
  const freeAtMs = Array<number>(workers).fill(0);
  return (nowMs, page) => {
    const worker = freeAtMs.indexOf(Math.min(...freeAtMs));
    freeAtMs[worker] = Math.max(freeAtMs[worker]!, nowMs) + serviceMs(page);
    return { takesMs: freeAtMs[worker] - nowMs };
  };
}

/** Latencies around a median, with the long tail that real sites have. */
export function logNormal(medianMs: number, spread: number, random: () => number) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return () => medianMs * Math.exp(spread * normal());
}
