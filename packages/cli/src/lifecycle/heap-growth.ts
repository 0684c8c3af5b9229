import { collectGarbageSooner } from "@crawl/engine/internal";

const CHECK_EVERY_MS = 500;
/** Below this size, the memory saved is not worth the processor time. */
const LARGE_PROCESS_BYTES = 224 * 1024 * 1024;

/** Finished responses keep their bodies until a full collection, so a large process has those sooner. */
export function limitHeapGrowth(): void {
  const timer = setInterval(() => {
    if (process.memoryUsage.rss() < LARGE_PROCESS_BYTES) return;
    clearInterval(timer);
    collectGarbageSooner();
  }, CHECK_EVERY_MS).unref();
}
