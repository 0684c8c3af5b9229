import type { Spider } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { CookieJars } from "../cookies/cookie-jars.js";
import type { Output } from "../items/output.js";
import type { Alarms } from "../lib/alarms.js";
import type { Clock } from "../lib/clock.js";
import type { Ending } from "../lib/ending.js";
import type { Scheduler } from "../scheduler/scheduler.js";
import type { Sites } from "../scheduler/sites.js";
import type { Tallies } from "../scheduler/tallies.js";
import type { Secrets } from "../secrets/secrets.js";
import type { Activities } from "../stats/activities.js";
import type { Events } from "../stats/events.js";
import type { Outcomes } from "../stats/outcomes.js";
import type { Stats } from "../stats/stats.js";
import type { CommitLog } from "./commit-log.js";
import type { Job } from "./job.js";
import type { Pass } from "./notes.js";

/** The parts of a run from the store downwards. Two runs share none of them. */
export interface RunParts {
  readonly spider: Spider;
  /** Changed in place by `setLimits()`, so read a limit when it is needed. */
  readonly settings: Settings;
  readonly log: Logger;
  readonly secrets: Secrets;
  readonly clock: Clock;
  readonly random: () => number;
  readonly alarms: Alarms;
  readonly ending: Ending;
  readonly job: Job;
  readonly pass: Pass;
  readonly commits: CommitLog;
  readonly output: Output;
  readonly scheduler: Scheduler;
  readonly sites: Sites;
  readonly tallies: Tallies;
  readonly stats: Stats;
  readonly events: Events;
  readonly outcomes: Outcomes;
  readonly activities: Activities;
  readonly cookies: CookieJars;
}

/** Just the ones that some code uses. */
export type Uses<Name extends keyof RunParts> = Pick<RunParts, Name>;
