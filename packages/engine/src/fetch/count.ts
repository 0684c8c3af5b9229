import { requestOf } from "@crawl/core/internal";
import { increment } from "../stats/stats.js";
import type { Uses } from "../store/run-parts.js";
import type { Boundaries } from "./boundaries.js";
import { type FetchStep, isPublic } from "./call.js";

interface Parts extends Uses<"stats" | "events" | "activities"> {
  boundaries: Boundaries;
}

/** Counts each send and each response, and tells the spider's listeners of them. */
export function count({ stats: { totals }, events, activities, boundaries }: Parts): FetchStep {
  return async (call, next) => {
    const { request, origin, purpose } = call;
    const onSent = (): void => {
      activities.touch();
      if (purpose === "robots") return;
      totals.requestsCount++;
      origin.domain.tally.requests++;
      if (events.isHeard("request")) events.emit("request", requestOf(request));
    };
    call.permit?.watch({ onSent });
    const download = await next(call);
    activities.touch();
    if (purpose === "robots") return download;
    boundaries.noteResponse(origin.name, isPublic(download));
    increment(totals.responseStatusCount, String(download.response.status));
    totals.responseBytes += download.wire!.wireBytes;
    events.emit("response", download.response);
    return download;
  };
}
