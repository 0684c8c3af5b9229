import type { UserMiddleware } from "../fetch/middleware.js";
import type { Turn } from "../scheduler/scheduler.js";
import type { Uses } from "../store/run-parts.js";
import type { PageCaps } from "./page-caps.js";
import { type ProcessParts, processRequest } from "./process.js";

interface Parts extends ProcessParts, Uses<"settings" | "ending" | "scheduler" | "activities"> {
  middleware: UserMiddleware;
  caps: PageCaps;
}

/** Downloads stop while this much waits for callbacks, pipelines and outputs. */
const MOST_BYTES_HELD = 64 * 1024 * 1024;
/** So that even a crawl with one slot downloads while its callbacks run. */
const SPARE_VISITS = 8;
/** Visits that only wait in the scheduler are no burden, up to a point. */
const MOST_WAITING = 256;

/** Processes a request for each of the scheduler's turns, as fast as the rest of the crawl keeps up. */
export class Dispatcher {
  constructor(private readonly parts: Parts) {}

  hasRoom(): boolean {
    const { activities, scheduler, settings, caps } = this.parts;
    const busy = activities.current.size - Math.min(scheduler.waiting, MOST_WAITING);
    const isKeepingUp =
      busy < 2 * settings.concurrentRequests + SPARE_VISITS && activities.bytes < MOST_BYTES_HELD;
    return isKeepingUp && caps.crawl.hasRoom;
  }

  start(turn: Turn): void {
    const { activities, scheduler, middleware, ending } = this.parts;
    const activity = activities.begin("download");
    scheduler.countUnderWay(turn.origin, 1);
    void middleware
      .outside(() => processRequest(this.parts, turn, activity))
      .catch((error) => ending.fail(error))
      .then(() => {
        activities.end(activity);
        scheduler.countUnderWay(turn.origin, -1);
        turn.close();
      });
  }
}
