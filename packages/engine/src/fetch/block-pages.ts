import type { Spider } from "@crawl/core";
import type { Stats } from "../stats/stats.js";
import type { FetchStep } from "./call.js";
import { spiderError } from "./errors.js";
import { joinedHeaders } from "./send.js";

/** Asks the spider's `isBlocked`, and then tells the throttles how the site answered. */
export function blockPages(spider: Spider, stats: Stats): FetchStep {
  return async (call, next) => {
    const download = await next(call);
    const { response, wire, isDeclined } = download;
    const isPage = call.purpose !== "robots";
    try {
      const answer = isPage && !download.refusal && !isDeclined && spider.isBlocked?.(response);
      // A permit covers only the wire, so that the hook may itself fetch.
      if (answer instanceof Promise) call.permit!.release();
      if (answer instanceof Promise ? await answer : answer) download.refusal = "blocked";
    } catch (error) {
      throw spiderError("isBlocked()", error, response.request, response);
    } finally {
      const { url, status } = response;
      const blocked = download.refusal === "blocked";
      call.permit!.answered({ url, status, headers: joinedHeaders(wire!.headers), blocked });
    }
    if (download.refusal) call.origin.domain.tally.refusals++;
    if (download.refusal && isPage) stats.totals.blockedRequestsCount++;
    return download;
  };
}
