import type { Spider } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Job } from "../store/job.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { Sites } from "../scheduler/sites.js";
import type { Tallies } from "../scheduler/tallies.js";
import type { Throttles } from "../throttles/throttles.js";
import type { Alarms } from "../lib/alarms.js";
import type { Clock } from "../lib/clock.js";
import type { Activities } from "./activities.js";
import type { Ending } from "./ending.js";
import type { Events } from "./events.js";
import type { Stats } from "./stats.js";

/** What the parts of one crawl have in common. Two crawls share none of it. */
export interface Context {
  readonly spider: Spider;
  /** The file that has the spider's code, or imports it. */
  readonly spiderFile?: string;
  /** Replaced when the spider changes its limits, so read it afresh. */
  settings: Settings;
  readonly log: Logger;
  readonly clock: Clock;
  readonly alarms: Alarms;
  readonly random: () => number;
  readonly job: Job;
  readonly throttles: Throttles;
  readonly sites: Sites;
  readonly scheduler: Scheduler;
  readonly tallies: Tallies;
  readonly stats: Stats;
  readonly events: Events;
  readonly activities: Activities;
  readonly ending: Ending;
}
