/** Bounds each search of the open elements. It is twice the depth at which Chrome stops nesting. */
export const MAX_INDEXED_DEPTH = 1024;

export class Declined extends Error {}

/** Abandons the fast path for this page, which parse5 then reads from the start. */
export function decline(reason: string): never {
  throw new Declined(reason);
}
