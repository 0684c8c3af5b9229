import type { Turn } from "../scheduler/scheduler.js";
import type { Activity } from "../stats/activities.js";
import type { Uses } from "../store/run-parts.js";
import type { Session } from "../store/store.js";
import type { Callbacks } from "./callbacks.js";
import type { CrashGuard } from "./crash-guard.js";
import type { Notices } from "./detours/notices.js";
import type { Enqueuer } from "./enqueue.js";
import type { Hops } from "./hops.js";
import type { Visit, VisitOutcome } from "./visit.js";
import type { WaitingRoom } from "./waiting-room.js";

export interface ProcessParts extends Uses<"job" | "outcomes"> {
  session: Session;
  /** The queue's own steps, and then the fetch chain. */
  fetch: (visit: Visit) => Promise<VisitOutcome>;
  callbacks: Callbacks;
  enqueuer: Enqueuer;
  hops: Hops;
  notices: Notices;
  waitingRoom: WaitingRoom;
  crashGuard: CrashGuard | undefined;
}

/** Takes one request from its lease to its commit. If it throws, the request stays pending. */
export async function processRequest(
  parts: ProcessParts,
  turn: Turn,
  activity: Activity,
): Promise<void> {
  const { job, session, fetch, callbacks, enqueuer, hops, waitingRoom, outcomes, crashGuard } =
    parts;
  const { origin } = turn;
  const lease = await job.lease(origin.name);
  if (!lease) return;
  activity.url = lease.request.url;
  const transaction = session.begin(lease);
  const visit: Visit = { lease, origin, turn, activity, transaction };

  try {
    const outcome = await fetch(visit);
    // Before the turn is closed, so that the request is first in its queue again.
    if (outcome.type === "later") return waitingRoom.putBack(visit, outcome.untilMs);
    turn.close();

    let isWhole = true; // Not if `maxItems` cuts its callback short: then it stays pending.
    switch (outcome.type) {
      case "page":
        isWhole = await callbacks.parse(visit, outcome.download, outcome.next);
        if (isWhole && outcome.next) await hops.enqueue(visit, outcome.next);
        break;
      case "failed":
        isWhole = await callbacks.handleFailure(visit, outcome.error);
        break;
      case "retry":
        return await waitingRoom.retry(visit, outcome.next);
      case "redirect":
        await hops.enqueue(visit, outcome.next);
        break;
      case "unchanged":
        for (const request of outcome.requests) {
          await enqueuer.prepare(visit, request);
          enqueuer.follow(visit, request);
        }
        outcomes.skipped(lease.request, "unchanged");
        break;
      case "skipped":
        outcomes.skipped(lease.request, outcome.reason);
    }

    parts.notices.enqueueDue();
    activity.enter("output");
    await (isWhole ? transaction.commit() : transaction.commitPending());
    crashGuard?.finished(visit);
  } finally {
    transaction.close();
    crashGuard?.end(visit);
  }
}
