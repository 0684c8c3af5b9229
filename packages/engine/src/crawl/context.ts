import type { Spider } from "@crawl/core";
import { type Settings, settingsFor } from "@crawl/core/internal";
import type { Logger } from "pino";
import { Alarms } from "../lib/alarms.js";
import type { Clock } from "../lib/clock.js";
import { domainKeyOf } from "../lib/domain-key.js";
import { Ending } from "../lib/ending.js";
import { Scheduler } from "../scheduler/scheduler.js";
import { Sites } from "../scheduler/sites.js";
import { Tallies } from "../scheduler/tallies.js";
import { Activities } from "../stats/activities.js";
import { Events } from "../stats/events.js";
import { Outcomes } from "../stats/outcomes.js";
import { Stats } from "../stats/stats.js";
import type { Job } from "../store/job.js";
import { Throttles } from "../throttles/throttles.js";

interface Given {
  readonly spider: Spider;
  /** Changed in place by `setLimits()`, so read a limit when it is needed. */
  readonly settings: Settings;
  readonly job: Job;
  readonly log: Logger;
  readonly clock: Clock;
  readonly random: () => number;
}

/** The parts that every crawl has. Only this folder knows it: each part below is given what it names. */
export interface Context extends Given {
  readonly alarms: Alarms;
  readonly ending: Ending;
  readonly throttles: Throttles;
  readonly scheduler: Scheduler;
  readonly sites: Sites;
  readonly tallies: Tallies;
  readonly stats: Stats;
  readonly events: Events;
  readonly outcomes: Outcomes;
  readonly activities: Activities;
}

export function createContext(given: Given): Context {
  const { spider, settings, job, log, clock, random } = given;
  const [alarms, ending, tallies] = [new Alarms(clock), new Ending(), new Tallies()];
  const throttles = new Throttles(settings, {
    random,
    announce({ domain, limit, message, untilMs }) {
      const until = untilMs === undefined ? undefined : new Date(untilMs).toISOString();
      log.info({ domain, limit, until }, message);
    },
  });
  const scheduler = new Scheduler(clock, alarms, throttles.crawl);
  const sites = new Sites({
    clock,
    tallies,
    keyOf: (origin) => ownKeyOf(spider, origin) ?? domainKeyOf(origin, settings.domains),
    throttlesFor: (domain) => throttles.forDomain(domain),
    keepsTally: (domain) => settingsFor(settings, domain).maxPages < Infinity,
  });
  const stats = new Stats({ clock, sites, tallies, job, settings });
  const events = new Events(spider, (err, name) => {
    stats.totals.spiderErrorsCount++;
    log.error({ err }, `Error in a listener for "${name}".`);
  });
  const outcomes = new Outcomes({ stats, events, log, settings, ending });
  const activities = new Activities(clock);
  return {
    ...given,
    alarms,
    ending,
    throttles,
    scheduler,
    sites,
    tallies,
    stats,
    events,
    outcomes,
    activities,
  };
}

function ownKeyOf(spider: Spider, origin: string): string | undefined {
  const key: unknown = spider.throttleKey?.(origin);
  if (key == null || key === "") return undefined;
  if (typeof key === "string") return key;
  throw new TypeError("throttleKey() must give a string, or undefined to keep the usual domain.");
}
