import { NOTES, type SourceNote } from "../../store/notes.js";
import type { Uses } from "../../store/run-parts.js";

/** A page that is linked, and that `maxDepth` kept the pass from reading. */
export interface DeepPage {
  /** The pass from which it has been linked. */
  since: number;
  /** It goes on with a list that was read. */
  isList: boolean;
  /** An earlier pass has reached it. */
  isKnown: boolean;
}

/**
 * By URL: those that may hold what has gone missing, since they are known, are new, or are a list's.
 * The rest, which may be most of a site, are not kept in memory.
 */
export async function findDeepPages(
  { job, pass }: Uses<"job" | "pass">,
  isOfList: (url: string) => boolean,
): Promise<Map<string, DeepPage>> {
  const unreached = new Map<string, SourceNote["isList"]>();
  for await (const [, source] of NOTES.source.readAll(job))
    if (source.pass < pass.number) unreached.set(source.url, source.isList);

  const pages = new Map<string, DeepPage>();
  for await (const [, source] of NOTES.source.readAll(job)) {
    if (source.pass < pass.number) continue;
    for (const [url, since] of Object.entries(source.deepLinks ?? {})) {
      const other = pages.get(url);
      const isList =
        other?.isList || unreached.get(url) || url === source.nextPage || isOfList(url);
      const isKnown = unreached.has(url);
      if (isList || isKnown || since > pass.changesSince!)
        pages.set(url, { since: Math.min(since, other?.since ?? since), isList, isKnown });
    }
  }
  for await (const [, source] of NOTES.source.readAll(job))
    if (source.pass === pass.number) pages.delete(source.url);
  return pages;
}
