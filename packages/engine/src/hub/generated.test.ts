import { expect, test } from "vitest";
import { seeded } from "../throttles/simulation.helper.js";
import { by, command, pagesFor, sum } from "./simulate.helper.js";

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 12) }, (_, index) => index + 1);
const HOSTS = ["a.test", "b.test", "c.test"];
const FREE_PAGES = 10;

/** Spiders that come at different times to some of three hosts, and each to one that is its own. */
function generatedProject(seed) {
  const random = seeded(seed);
  const upTo = (most) => 1 + Math.floor(random() * most);
  const perhaps = (fields) => (random() < 0.35 ? fields : {});
  const someLimits = () => ({
    ...perhaps({ downloadDelay: upTo(20) / 10 }),
    ...perhaps({ concurrentRequests: upTo(4) }),
    ...perhaps({
      rateLimit: { requests: upTo(8), per: upTo(10), ...perhaps({ burst: upTo(4) }) },
    }),
  });
  const spiders = Array.from({ length: 1 + upTo(4) }, (_, n) => {
    const hosts = HOSTS.filter(() => random() < 0.7);
    const [name, limits] = [`s${n}`, someLimits()];
    const overrides = Object.fromEntries(hosts.map((host) => [host, perhaps(someLimits())]));
    const free = { downloadDelay: 0, concurrentRequests: 1, rateLimit: [] };
    const fields = {
      name,
      downloadDelay: limits.downloadDelay,
      concurrentRequestsPerDomain: limits.concurrentRequests,
      rateLimitPerDomain: limits.rateLimit,
      domains: { ...overrides, [`${name}.test`]: free },
      concurrentRequests: 64,
      autoThrottle: random() < 0.3,
      obeyRobots: random() < 0.5,
      startUrls: [
        ...hosts.flatMap((host) => pagesFor(name, host, upTo(12))),
        ...pagesFor(name, `${name}.test`, FREE_PAGES),
      ],
    };
    const limitsOn = (host) => ({ ...limits, ...overrides[host] });
    return { fields, hosts, limitsOn, afterMs: random() < 0.5 ? 0 : upTo(20_000) };
  });
  const isShared = (host) => HOSTS.includes(host);
  const reply = ({ host }) => ({ latencyMs: isShared(host) ? upTo(600) : 100 });
  const connect = (host) => (isShared(host) && random() < 0.3 ? upTo(300) : 0);
  return { spiders, reply, connect };
}

/** The limits that one send breaks, given all that went before it. */
function broken({ startMs }, before, limits) {
  const { downloadDelay = 0, concurrentRequests: cap = Infinity } = limits;
  const { requests = Infinity, per = 0, burst } = limits.rateLimit ?? {};
  const agoMs = before.map((visit) => startMs - visit.startMs).reverse();
  const tokensLeft = (ms, at) => burst + (ms * requests) / (per * 1000) - (at + 2);
  const breaks = {
    delay: agoMs[0] < downloadDelay * 1000,
    cap: before.filter(({ endMs }) => endMs > startMs).length >= cap,
    window: !burst && agoMs[requests - 1] < per * 1000,
    // A bucket cannot make up for the sends that came before anybody had named it.
    bucket: burst && agoMs.slice(0, limits.sendsSince).some((ms, at) => tokensLeft(ms, at) < 0),
  };
  return Object.keys(breaks).filter((name) => breaks[name]);
}

test.each(SEEDS)(
  "each domain keeps the strictest limits of the spiders that have come to it, and others are not slowed (seed %i)",
  async (seed) => {
    const { spiders, ...web } = generatedProject(seed);
    const { run, all, visits } = command(web);
    const results = await all(...spiders.map(({ fields, afterMs }) => run(fields, { afterMs })));
    expect(sum(results, "pagesCount")).toBe(
      spiders.flatMap(({ fields }) => fields.startUrls).length,
    );

    for (const { fields, hosts, limitsOn, afterMs } of spiders) {
      for (const host of hosts) {
        const sends = visits(host);
        const first = sends.indexOf(by(fields.name, sends)[0]);
        const faults = sends.slice(first).flatMap((send, sendsSince) => {
          const before = sends.slice(0, first + sendsSince);
          const names = broken(send, before, { ...limitsOn(host), sendsSince });
          return names.map((name) => `${fields.name}'s ${name} on ${host} at ${send.startMs}`);
        });
        expect(faults).toEqual([]);
      }
      const free = visits(`${fields.name}.test`);
      expect(free.at(-1).endMs - afterMs).toBeCloseTo(free.length * 100, -1);
    }
  },
);
