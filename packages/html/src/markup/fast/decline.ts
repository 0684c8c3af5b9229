/** Searching the open elements takes time in step with their number, so it is bounded. */
export const MAX_INDEXED_DEPTH = 1024;

export class Declined extends Error {}

/** Gives the page up to parse5. */
export function decline(reason: string): never {
  throw new Declined(reason);
}
