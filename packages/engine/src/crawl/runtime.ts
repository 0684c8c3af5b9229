import { type Limits, SetupError } from "@crawl/core";
import { resolveSettings, type Runtime } from "@crawl/core/internal";
import type { Context } from "./context.js";
import type { CookieJars } from "../cookies/cookie-jars.js";
import type { InlineFetch } from "../requests/inline-fetch.js";

const LIMIT_NAMES: readonly string[] = Object.keys({
  downloadDelay: true,
  delayJitter: true,
  concurrentRequests: true,
  concurrentRequestsPerDomain: true,
  autoThrottle: true,
  rateLimit: true,
  rateLimitPerDomain: true,
  domains: true,
  slowdown: true,
} satisfies Record<keyof Limits, true>);

/** What the crawl lends its spider. */
export function runtimeOf(context: Context, inline: InlineFetch, cookies: CookieJars): Runtime {
  return {
    log: context.log,
    get stats() {
      return context.stats.current();
    },
    fetch: (request) => inline.fetch(request),
    stop: (error) =>
      error === undefined ? context.ending.abort("stopped") : context.ending.fail(error),
    setLimits: (limits) => setLimits(context, limits),
    cookieJar: (name) => cookies.open(name),
  };
}

function setLimits(context: Context, limits: Limits): void {
  const { spider, settings, throttles, sites, scheduler, log } = context;
  const other = Object.keys(limits).find((name) => !LIMIT_NAMES.includes(name));
  if (other)
    throw new SetupError(
      `setLimits() cannot change ${other}. It takes: ${LIMIT_NAMES.join(", ")}.`,
    );

  // Naming one domain must not lift the limits of the others.
  const domains = limits.domains && { ...spider.domains, ...limits.domains };
  Object.assign(settings, resolveSettings(spider, { ...limits, domains }).settings);
  throttles.change(settings);
  log.info(`The spider has changed ${Object.keys(limits).join(" and ")}.`);

  for (const origin of domains ? sites.origins.values() : []) {
    const domain = sites.domainOf(origin.name);
    if (domain === origin.domain) continue;
    // It begins with all that its old domain had learnt, such as a Retry-After still running.
    if (domain.lastSentAtMs === undefined)
      domain.throttles.restore(structuredClone(origin.domain.throttles.save()));
    scheduler.regroup(origin, domain);
  }
  for (const domain of sites.domains.values()) scheduler.wake(domain);
  scheduler.wake();
}
