import type { Settings } from "@crawl/core/internal";
import type { Clock } from "../../lib/clock.js";
import { compose } from "../../lib/compose.js";
import type { Stats } from "../../stats/stats.js";
import type { Call, Download, FetchStep } from "../call.js";
import { Retractions } from "../retractions.js";
import { jarOf } from "../cookies.js";
import { DownloadError } from "../errors.js";
import { ROBOTS_FRESH_FOR_MS } from "../robots/sources.js";
import { responseOf } from "../send.js";
import type { Lookup, Replays } from "./replays.js";

/** For `--cache`: replays a kept response through `receiving`, or else keeps the one that comes. */
export function cache(
  replays: Replays,
  receiving: readonly FetchStep[],
  { settings, clock, stats }: { settings: Settings; clock: Clock; stats: Stats },
): FetchStep {
  async function replay(
    call: Call,
    lookup: Lookup,
    maxAgeMs: number,
  ): Promise<Download | undefined> {
    const entry = await lookup.find(clock.now() - maxAgeMs);
    if (!entry) return undefined;
    call.turn?.end();
    if (call.purpose === "page") stats.totals.cacheHits++;
    const { response: wire, storedAtMs } = entry;
    const ageMs = clock.now() - storedAtMs;
    const kept = { response: responseOf(call.request, wire), wire, ageMs };
    return compose(receiving, async () => kept)({ ...call, cookieWatcher: lookup });
  }

  const forPage: FetchStep = async (call, next) => {
    const { request, origin } = call;
    const lookup = replays.lookUp(request, origin.domain.key, jarOf(request, settings));
    try {
      const replayed = await replay(call, lookup, Infinity);
      if (replayed) return replayed;
      const download = await next({ ...call, cookieWatcher: lookup });
      if (isKept(download, 400))
        (download.retractions ??= new Retractions()).add(await lookup.keep(download.wire!));
      return download;
    } finally {
      lookup.end();
    }
  };

  const forRobots: FetchStep = async (call, next) => {
    const lookup = replays.lookUpRobots(call.request);
    const replayed = await replay(call, lookup, ROBOTS_FRESH_FOR_MS);
    if (replayed) return replayed;
    try {
      const download = await next(call);
      // Here a 404 is an answer like any other.
      if (isKept(download, 500)) await lookup.keep(download.wire!);
      return download;
    } catch (error) {
      // Offline, old rules are better than a cache that cannot be used.
      const stale = error instanceof DownloadError && (await replay(call, lookup, Infinity));
      if (!stale) throw error;
      return stale;
    }
  };

  return (call, next) => {
    // A file is replayed from where it was saved, before it gets here.
    if (call.purpose === "probe" || call.sink) return next(call);
    return (call.purpose === "page" ? forPage : forRobots)(call, next);
  };
}

function isKept({ refusal, response: { status } }: Download, belowStatus: number): boolean {
  return !refusal && status !== 304 && status < belowStatus;
}
