/** The memory that is still in use after a collection, buffers included. */
export function liveBytes(): number {
  // Buffers are given back one collection after they are found dead.
  gc!();
  gc!();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}
