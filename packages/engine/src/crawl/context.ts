import type { Spider } from "@crawl/core";
import { settingsFor } from "@crawl/core/internal";
import { Alarms } from "../lib/alarms.js";
import { domainKeyOf } from "../lib/domain-key.js";
import { Ending } from "../lib/ending.js";
import { Neighbours } from "../scheduler/neighbours.js";
import { Scheduler } from "../scheduler/scheduler.js";
import { Sites } from "../scheduler/sites.js";
import { Tallies } from "../scheduler/tallies.js";
import { Activities } from "../stats/activities.js";
import { Events } from "../stats/events.js";
import { Outcomes } from "../stats/outcomes.js";
import { Stats } from "../stats/stats.js";
import type { RunParts, Uses } from "../store/run-parts.js";
import { Throttles } from "../throttles/throttles.js";

type Given = Uses<"spider" | "settings" | "job" | "pass" | "log" | "secrets" | "clock" | "random">;

/** The parts that a crawl has even if its job is finished, and it never runs. */
export interface Context extends Omit<RunParts, "commits" | "output" | "cookies"> {
  readonly throttles: Throttles;
}

export function createContext(given: Given): Context {
  const { spider, settings, job, log, secrets, clock, random } = given;
  const [alarms, ending, tallies] = [new Alarms(clock), new Ending(), new Tallies()];
  const throttles = new Throttles(settings, {
    random,
    announce({ domain, limit, message, untilMs }) {
      const until = untilMs === undefined ? undefined : new Date(untilMs).toISOString();
      log.info({ domain, limit, until }, message);
    },
  });
  const neighbours = new Neighbours((address) => throttles.forGroup(address));
  const scheduler = new Scheduler(clock, alarms, throttles.crawl, neighbours);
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
  const outcomes = new Outcomes({ stats, events, log, secrets, settings, ending });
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
