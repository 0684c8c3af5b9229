import type { Context } from "./context.js";

const LOOK_EVERY_MS = 50;
/** V8 gives up once collections leave the old generation four fifths full, and closing needs room. */
const MOST_LIVE = 0.75;
/** The growth that is worth another collection, when the last found the heap nearly that full. */
const STEP = 0.05;
const MB = 1024 * 1024;

/** Ends a crawl that keeps its queue in memory before V8 aborts. Gives the way to call it off. */
export function guardHeap({ job, ending }: Context): () => void {
  let lookAgainAt = 0;
  let limit: number | undefined;
  // In real time whatever the crawl's clock, since that is how memory fills.
  const timer = setInterval(() => {
    limit ??= oldGenerationLimit();
    if (ending.isOver || oldGenerationBytes() < Math.max(MOST_LIVE * limit, lookAgainAt)) return;
    collectGarbage();
    const live = oldGenerationBytes();
    lookAgainAt = live + STEP * limit;
    if (live < MOST_LIVE * limit) return;
    const message =
      `The crawl is running out of memory: it holds ${Math.round(live / MB)} MB of ` +
      `${Math.round(limit / MB)} MB, with ${job.pending} requests pending. Add --state DIR, which ` +
      "keeps the queue on disk. If the site has no end, set maxDepth or maxPages too.";
    ending.abort("failed", new Error(message));
  }, LOOK_EVERY_MS).unref();
  return () => clearInterval(timer);
}

// Loaded at the first look, which a short crawl never takes.
const v8 = (): typeof import("node:v8") => process.getBuiltinModule("node:v8");

/** V8 tells only the limit with the young generation in it, which can be most of a small heap. */
function oldGenerationLimit(): number {
  const flags = `${process.env.NODE_OPTIONS} ${process.execArgv.join(" ")}`;
  const megabytes = [...flags.matchAll(/--max[-_]old[-_]space[-_]size=(\d+)/g)].at(-1)?.[1];
  const whole = v8().getHeapStatistics().heap_size_limit;
  return Math.min(whole, Number(megabytes) * MB || Math.max(whole - 192 * MB, 0.75 * whole));
}

function oldGenerationBytes(): number {
  const spaces = v8().getHeapSpaceStatistics();
  const old = spaces.filter(({ space_name }) => !space_name.startsWith("new_"));
  return old.reduce((bytes, space) => bytes + space.space_used_size, 0);
}

let gc: (() => void) | undefined;

/** Only a full collection tells what is live from what is merely not yet collected. */
function collectGarbage(): void {
  if (!gc) v8().setFlagsFromString("--expose-gc");
  (gc ??= process.getBuiltinModule("node:vm").runInNewContext("gc") as () => void)();
}
