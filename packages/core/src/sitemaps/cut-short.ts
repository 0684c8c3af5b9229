/** A sitemap lacks its end, as one may while it is being written. Another try may get all of it. */
export class CutShortError extends Error {}
