import type { Spider } from "@crawl/core";
import { type Settings, settingsFor } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Job } from "../store/job.js";
import { domainKeyOf } from "../lib/domain-key.js";
import { Scheduler } from "../scheduler/scheduler.js";
import { Sites } from "../scheduler/sites.js";
import { Tallies } from "../scheduler/tallies.js";
import { Throttles } from "../throttles/throttles.js";
import { Alarms } from "../lib/alarms.js";
import type { Clock } from "../lib/clock.js";
import { Activities } from "./activities.js";
import type { Context } from "./context.js";
import { Ending } from "./ending.js";
import { Events } from "./events.js";
import { Stats } from "./stats.js";

export interface ContextSources {
  spider: Spider;
  spiderFile?: string;
  settings: Settings;
  job: Job;
  log: Logger;
  clock: Clock;
  random: () => number;
}

export function createContext(sources: ContextSources): Context {
  const { spider, settings, job, log, clock, random } = sources;
  const alarms = new Alarms(clock);
  const tallies = new Tallies();
  const throttles = new Throttles(settings, {
    random,
    announce({ domain, limit, message, untilMs }) {
      const until = untilMs === undefined ? undefined : new Date(untilMs).toISOString();
      log.info({ domain, limit, until }, message);
    },
  });
  const sites = new Sites({
    clock,
    tallies,
    keyOf: (origin) => ownKeyOf(spider, origin) ?? domainKeyOf(origin, context.settings.domains),
    throttlesFor: (domain) => throttles.forDomain(domain),
    keepsTally: (domain) => settingsFor(context.settings, domain).maxPages < Infinity,
  });
  const stats = new Stats({
    clock,
    sites,
    tallies,
    job,
    settings: () => context.settings,
    expectedFields: Object.keys(settings.expect.filled),
  });
  const context: Context = {
    ...sources,
    alarms,
    throttles,
    sites,
    tallies,
    stats,
    scheduler: new Scheduler(clock, alarms, throttles.crawl),
    activities: new Activities(clock),
    ending: new Ending(),
    events: new Events(spider, (err, name) => {
      stats.totals.spiderErrorsCount++;
      log.error({ err }, `Error in a listener for "${name}".`);
    }),
  };
  return context;
}

function ownKeyOf(spider: Spider, origin: string): string | undefined {
  const key: unknown = spider.throttleKey?.(origin);
  if (key == null || key === "") return undefined;
  if (typeof key === "string") return key;
  throw new TypeError("throttleKey() must give a string, or undefined to keep the usual domain.");
}
