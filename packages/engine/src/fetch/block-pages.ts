import type { Spider } from "@crawl/core";
import type { HeaderRecord } from "@crawl/core/internal";
import type { Stats } from "../stats/stats.js";
import type { FetchStep } from "./call.js";
import { spiderError } from "./errors.js";
import { joinedHeaders } from "./send.js";

/** Cloudflare and AWS WAF label theirs. We wait for a challenge to lift, and never solve or dodge one. */
function isChallenge(headers: HeaderRecord): boolean {
  return /^(challenge|captcha)$/i.test(
    String(headers["cf-mitigated"] ?? headers["x-amzn-waf-action"]),
  );
}

/** Asks the spider's `isBlocked`, and then tells the throttles how the site answered. */
export function blockPages(spider: Spider, stats: Stats): FetchStep {
  return async (call, next) => {
    const download = await next(call);
    const { response, wire, isDeclined } = download;
    const isPage = call.purpose !== "robots";
    try {
      if (isPage && isChallenge(wire!.headers)) download.refusal = "blocked";
      const isFile = call.sink && response.body.length === 0 && response.status < 400;
      const isContent = isPage && !isDeclined && !isFile && !call.ofPage?.isAsset;
      const answer = isContent && !download.refusal && spider.isBlocked?.(response);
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
