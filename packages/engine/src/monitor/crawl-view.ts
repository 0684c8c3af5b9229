import type { Spider } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Clock } from "../lib/clock.js";
import type { Ending } from "../lib/ending.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { Sites } from "../scheduler/sites.js";
import type { Activities } from "../stats/activities.js";
import type { Stats } from "../stats/stats.js";
import type { Job } from "../store/job.js";

/** What there is to watch in a crawl. Those who are given it only read. */
export interface CrawlView {
  readonly spider: Spider;
  readonly settings: Settings;
  readonly log: Logger;
  readonly clock: Clock;
  readonly ending: Ending;
  readonly job: Pick<Job, "pending" | "saved">;
  readonly scheduler: Scheduler;
  readonly sites: Sites;
  readonly stats: Stats;
  readonly activities: Activities;
}
