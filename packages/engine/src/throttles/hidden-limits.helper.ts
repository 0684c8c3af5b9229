import { VirtualClock } from "crawl-testkit";
import { pagesOf, simulate } from "../crawl/simulate.helper.js";
import { fixedWindow, leakyBucket, seeded, slidingLog, START_MS } from "./simulation.helper.js";

const TEN_MINUTES_MS = 600_000;

/** A limiter that publishes nothing, and a site behind it with enough pages to meet it often. */
export function generatedSite(seed: number) {
  const random = seeded(seed);
  const between = (least: number, most: number) => least * (most / least) ** random();
  const kind = ["window", "clock window", "sliding window", "bucket"][seed % 4]!;
  const isBucket = kind === "bucket";
  const windowMs = 1000 * Math.round(isBucket ? between(1, 60) : between(1, 900));
  const quota = Math.round(between(5, Math.min(300, windowMs / 40)));
  const perSecond = (1000 * quota) / windowMs;
  const burst = Math.round(between(1, quota));
  const limiter = isBucket
    ? leakyBucket(perSecond, burst)
    : kind === "sliding window"
      ? slidingLog(quota, windowMs)
      : fixedWindow(quota, windowMs, kind === "clock window");
  const status = random() < 0.5 ? 429 : 503;
  const namesWait = random() < 0.5;
  const latencyMs = Math.round(between(20, 400));
  const pages = Math.max(150, 4 * quota);
  const name = `${kind} of ${quota} in ${windowMs / 1000}s, ${status}${namesWait ? " with Retry-After" : ""}, ${latencyMs}ms away`;
  return { name, limiter, perSecond, status, namesWait, latencyMs, pages, random };
}

/** Crawls it with no settings. Refusals take as long to come as pages do. */
export async function crawlGeneratedSite(seed: number) {
  const { name, limiter, perSecond, status, namesWait, pages, random, ...site } =
    generatedSite(seed);
  const clock = new VirtualClock();
  const zeroMs = clock.now();
  const refusedAtMs: number[] = [];
  const reply = ({ path }: { path: string }) => {
    const nowMs = START_MS + clock.now() - zeroMs;
    const { isAllowed, resetAtMs } = limiter(nowMs);
    const latencyMs = site.latencyMs * (0.8 + 0.4 * random());
    if (isAllowed) return { latencyMs, body: path };
    refusedAtMs.push(nowMs);
    const wait = { "retry-after": String(Math.ceil((resetAtMs - nowMs) / 1000)) };
    return { status, latencyMs, headers: namesWait ? wait : {} };
  };
  const fields = { startUrls: pagesOf("a.test", pages), autoThrottle: true, parse() {} };
  const { stats, tookMs } = await simulate(fields, { clock, reply });
  const inTenMinutes = (fromMs: number) =>
    refusedAtMs.filter((atMs) => atMs >= fromMs && atMs < fromMs + TEN_MINUTES_MS).length;
  return {
    name,
    lost: pages - stats.pagesCount,
    refusals: Math.max(0, ...refusedAtMs.map(inTenMinutes)),
    /** The pace reached, as a share of the limit or of what 16 in flight could do. */
    share: (1000 * pages) / tookMs / Math.min(perSecond, 16_000 / site.latencyMs),
  };
}
