/**
 * Bounds an `LRUCache` by its number of entries. Its own `max` would set all the room aside at
 * once, which adds up to megabytes for each spider of a project.
 */
export function atMost(entries: number): { maxSize: number; sizeCalculation: () => number } {
  return { maxSize: entries, sizeCalculation: () => 1 };
}
