import { RequestError } from "@crawl/core";
import { requestOf, type RequestRecord } from "@crawl/core/internal";
import type { Uses } from "../store/run-parts.js";

/** The spider has read a wall's page for a request that cannot be made again, so that is lost. */
export function loseToWall(
  { outcomes, stats }: Uses<"outcomes" | "stats">,
  request: RequestRecord,
  why: string,
): RequestError {
  const message = `Its answer has turned out to be a wall's first page. ${why}`;
  const error = new RequestError("blocked", message, { request: requestOf(request) });
  stats.totals.lostRequestsCount++;
  outcomes.failed(error);
  return error;
}
