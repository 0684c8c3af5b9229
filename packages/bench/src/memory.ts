export const MEGABYTE = 2 ** 20;

/** The heap and the buffers outside it. */
export function bytesInUse({ heapUsed, external }: NodeJS.MemoryUsage): number {
  return heapUsed + external;
}

/** The memory that is still in use after a collection, buffers included. */
export function liveBytes(): number {
  // Buffers are given back one collection after they are found dead.
  gc!();
  gc!();
  return bytesInUse(process.memoryUsage());
}
