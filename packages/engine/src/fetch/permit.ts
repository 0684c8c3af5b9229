import type { Ending } from "../lib/ending.js";
import type { Gate } from "../scheduler/gate.js";
import type { FetchStep } from "./call.js";
import { DownloadError, Postponed } from "./errors.js";

/** A connection's faults that are forgiven in a row, before they count as the site's. */
const MOST_RESENDS = 4;

/** Waits until the limits allow a send, and holds a slot until the response has come. */
export function permit(gate: Gate, ending: Ending): FetchStep {
  return async (call, next) => {
    const { request, origin, turn } = call;
    const changed = (): void => gate.changed(origin.domain);
    for (let resends = 0; ; resends++) {
      const permit = await gate.permit(origin.domain, turn, origin);
      try {
        if (call.isHeldBack?.()) throw new Postponed(request);
        permit.watch({ onSent: changed });
        if (call.ofPage) permit.watch(call.ofPage);
        return await next({ ...call, permit });
      } catch (error) {
        ending.signal.throwIfAborted();
        if (!(error instanceof DownloadError) || !error.isSafeToResend) throw error;
        if (resends < MOST_RESENDS) continue;
        permit.answered({ url: request.url, failure: error.kind, headers: {}, blocked: false });
        throw error;
      } finally {
        permit.release();
        changed();
      }
    }
  };
}
