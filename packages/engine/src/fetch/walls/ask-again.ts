import { RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { originOf, withoutQuery } from "../../lib/domain-key.js";
import type { Turn } from "../../scheduler/scheduler.js";
import type { Uses } from "../../store/run-parts.js";
import type { Boundaries } from "../boundaries.js";
import type { Download, Fetch } from "../call.js";
import { redirectOf } from "../outcome.js";
import { hopToStart } from "../redirect.js";
import { type Answer, answerOf, isFromWall, isGate, isSame, turnsAway } from "./answer.js";

/** Enough for a round through a single sign-on service. */
const MOST_HOPS = 6;

interface Parts extends Uses<"sites" | "settings"> {
  boundaries: Boundaries;
  fetch: Fetch;
}

/**
 * Asks for a page that worked. One that a redirect led to may merely have expired, as a signed URL
 * does. So where it seems to confirm the suspect's wall, the start of its chain has the last word.
 */
export async function askAgain(
  page: RequestRecord,
  suspect: Answer,
  turn: Turn | undefined,
  parts: Parts,
): Promise<Download> {
  const ask = (request: RequestRecord): Promise<Download> =>
    parts.fetch({
      request,
      origin: parts.sites.origin(originOf(request.url)),
      purpose: "probe",
      turn,
    });

  const download = await askForPage(page, ask, parts);
  const start = hopToStart(page);
  const answer = start && answerOf(page, download, parts.settings, [suspect]);
  if (!answer || answer.failure?.isRetryable) return download;
  if (!isFromWall(answer, suspect) && !turnsAway(answer)) return download;

  const first = await ask(start);
  const end = await follow(start, first, ask, parts);
  if (end.request === start) return first;
  const landing: Answer = { type: "redirect", key: withoutQuery(end.request.url) };
  if (isSame(landing, suspect)) return first;
  return isGate(end.request.url) ? download : end.download;
}

type Ask = (request: RequestRecord) => Promise<Download>;

/**
 * Redirects that renew a session and lead back to the page are no wall, so they are followed. If they
 * lead anywhere else, the first of them is the answer.
 */
async function askForPage(page: RequestRecord, ask: Ask, parts: Parts): Promise<Download> {
  const first = await ask(page);
  try {
    const { request, download } = await follow(page, first, ask, parts);
    const isBack = withoutQuery(request.url) === withoutQuery(page.url);
    return isBack && download.response.status < 300 ? download : first;
  } catch (error) {
    if (error instanceof RequestError) return first;
    throw error;
  }
}

/** To the last hop that may be made from a request, given its answer. */
export async function follow(
  start: RequestRecord,
  first: Download,
  ask: Ask,
  { boundaries }: Pick<Parts, "boundaries">,
  mostHops = MOST_HOPS,
): Promise<{ request: RequestRecord; download: Download }> {
  for (let [request, download] = [start, first]; ;) {
    const outcome = redirectOf(request, download, (start.redirects?.length ?? 0) + mostHops);
    if (outcome?.type !== "redirect" || boundaries.isOffsite(originOf(outcome.next.url)))
      return { request, download };
    request = outcome.next;
    download = await ask(request);
  }
}
