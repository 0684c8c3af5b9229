const LOOK_EVERY_MS = 500;
const ROOMY_BYTES = 224 * 1024 * 1024;

/**
 * V8 lets the heap grow to four times what is live before it collects, and the dead pages in it keep
 * their bodies. Collecting sooner costs processor time, so it begins only once the process is large.
 */
export function curbHeapGrowth(): void {
  const timer = setInterval(async () => {
    if (process.memoryUsage.rss() < ROOMY_BYTES) return;
    clearInterval(timer);
    const { setFlagsFromString } = await import("node:v8");
    setFlagsFromString("--heap-growing-percent=30");
  }, LOOK_EVERY_MS).unref();
}
