import { type Answer, Spider, type SpiderSettings } from "@crawl/core";
import { resolveSettings } from "@crawl/core/internal";
import type { PaceChange } from "./limit-stack.js";
import { isServed } from "./refusal.js";
import { Throttles } from "./throttles.js";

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

/** Answers a request that arrives at this time. */
export type Server = (nowMs: number, page: number) => Reply;

export function settingsOf(fields: SpiderSettings) {
  return resolveSettings(new Spider(), fields).settings;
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

export function throttlesOf(fields: SpiderSettings = {}) {
  const notices: PaceChange[] = [];
  const throttles = new Throttles(settingsOf(fields), {
    announce: (change) => notices.push(change),
    random: seeded(1),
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
  /** The time on the wire, each way. */
  travelMs?: () => number;
  /** Moves the state to a new stack after every answer, as a restart or another worker would. */
  restarts?: boolean;
}

/** Crawls one simulated domain in virtual time. Like the engine, it retries and waits out outages. */
export function simulate(server: Server, scenario: Scenario) {
  const { pages, settings, travelMs = () => 0.5 } = scenario;
  const { throttles, notices } = throttlesOf(settings);
  let stack = throttles.forDomain("a.test");
  const queue = Array.from({ length: pages }, (_, page) => ({ page, attempts: 0 }));
  const visits: (Reply & { page: number; startMs: number; endMs: number })[] = [];
  const events: { atMs: number; run: () => void }[] = [];
  const load = { ...IDLE };
  let nowMs = START_MS;
  let lost = 0;
  let refused = 0;
  let failuresInRow = 0;
  let parked = { untilMs: 0, probes: 0 };

  function after(delayMs: number, run: () => void) {
    const atMs = nowMs + delayMs;
    events.splice(events.findLastIndex((event) => event.atMs <= atMs) + 1, 0, { atMs, run });
  }

  function send(request: (typeof queue)[number]) {
    const sentAtMs = nowMs;
    load.inFlight++;
    for (const scope of [stack, throttles.crawl]) scope.onSend(nowMs);
    after(travelMs(), () => {
      const reply = { status: 200, ...server(nowMs, request.page) };
      const { takesMs = 0, ...outcome } = reply;
      visits.push({ ...reply, page: request.page, startMs: nowMs, endMs: nowMs + takesMs });
      after(takesMs + travelMs() + (reply.ownLagMs ?? 0), () => {
        load.inFlight--;
        const url = `http://a.test/${request.page}`;
        const timing = { nowMs, sentAtMs, latencyMs: nowMs - sentAtMs };
        const answer = answerOf({ url, ...outcome, ...timing, load });
        stack.onAnswer(answer);
        if (scenario.restarts) {
          const saved = JSON.stringify(stack.save());
          (stack = throttles.forDomain("a.test")).restore(JSON.parse(saved));
        }
        if (isServed(answer)) {
          failuresInRow = 0;
          parked = { untilMs: 0, probes: 0 };
          return;
        }
        refused++;
        if (++failuresInRow >= 4 && sentAtMs >= parked.untilMs) {
          parked.untilMs = nowMs + Math.min(500 * 2 ** parked.probes++, 60_000);
        }
        if (++request.attempts === 5) lost++;
        else after(250 * 2 ** request.attempts, () => queue.push(request));
      });
    });
  }

  while (queue.length > 0 || events.length > 0) {
    const outage = { untilMs: load.inFlight > 0 ? Infinity : parked.untilMs, limit: "outage" };
    const isParked = parked.probes > 0 && outage.untilMs > nowMs;
    const hold = isParked ? outage : (stack.hold(nowMs, load) ?? throttles.crawl.hold(nowMs, load));
    if (queue.length > 0 && !hold) {
      send(queue.shift()!);
      continue;
    }
    const wakeAtMs = queue.length > 0 ? hold!.untilMs : Infinity;
    nowMs = Math.min(wakeAtMs, events[0]?.atMs ?? Infinity);
    if (nowMs === Infinity) throw new Error(`${hold?.limit} waits for ever.`);
    if (events[0]?.atMs === nowMs) events.shift()!.run();
  }
  const elapsedMs = nowMs - START_MS;
  const perSecond = ((pages - lost) * 1000) / elapsedMs;
  return { visits, notices, stack, lost, refused, elapsedMs, perSecond };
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
