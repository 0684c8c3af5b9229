import { RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { originOf, withoutQuery } from "../../lib/domain-key.js";
import type { Turn } from "../../scheduler/scheduler.js";
import type { Uses } from "../../store/run-parts.js";
import type { Boundaries } from "../boundaries.js";
import type { Download, Fetch } from "../call.js";
import { redirectOf } from "../outcome.js";

/** Enough for a round through a single sign-on service. */
const MOST_HOPS = 6;

interface Parts extends Uses<"sites"> {
  boundaries: Boundaries;
  fetch: Fetch;
}

/**
 * Asks for a page that worked. Redirects that renew a session and lead back to it are no wall, so they
 * are followed. If they lead anywhere else, the first of them is the answer.
 */
export async function askAgain(
  page: RequestRecord,
  turn: Turn | undefined,
  { fetch, sites, boundaries }: Parts,
): Promise<Download> {
  const ask = (request: RequestRecord): Promise<Download> =>
    fetch({ request, origin: sites.origin(originOf(request.url)), purpose: "probe", turn });

  const first = await ask(page);
  for (let [request, download] = [page, first]; ;) {
    const outcome = redirectOf(request, download, (page.redirects?.length ?? 0) + MOST_HOPS);
    if (outcome?.type !== "redirect") {
      const isBack = withoutQuery(request.url) === withoutQuery(page.url);
      return isBack && download.response.status < 300 ? download : first;
    }
    request = outcome.next;
    if (boundaries.isOffsite(originOf(request.url))) return first;
    try {
      download = await ask(request);
    } catch (error) {
      if (error instanceof RequestError) return first;
      throw error;
    }
  }
}
