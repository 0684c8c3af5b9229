const CHECK_EVERY_MS = 500;
/** Below this size, the memory saved is not worth the processor time. */
const LARGE_PROCESS_BYTES = 224 * 1024 * 1024;

/**
 * V8 lets the heap grow to four times its live size before it collects, and until then finished
 * responses keep their bodies. Once the process is large, this makes it collect after 30% growth.
 */
export function limitHeapGrowth(): void {
  const timer = setInterval(async () => {
    if (process.memoryUsage.rss() < LARGE_PROCESS_BYTES) return;
    clearInterval(timer);
    const { setFlagsFromString } = await import("node:v8");
    setFlagsFromString("--heap-growing-percent=30");
  }, CHECK_EVERY_MS).unref();
}
