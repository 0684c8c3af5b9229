import { SimulatedWeb, VirtualClock } from "crawl-testkit";
import { start } from "../crawl/library.js";
import { spiderWith } from "../crawl/simulate.helper.js";
import { Hub } from "./hub.js";

/** As between threads: all is cloned, and each crawl reads the time from another origin. */
function cloning(link) {
  const through =
    (method) =>
    (...args) => {
      const result = method(...structuredClone(args));
      return result?.then((value) => structuredClone(value));
    };
  return Object.fromEntries(Object.entries(link).map(([name, method]) => [name, through(method)]));
}

/** The crawls of one command on a virtual clock. Times count from its start. */
export function command({ reply = () => undefined, connect, clock = new VirtualClock() } = {}) {
  const hub = new Hub(clock);
  const zeroMs = clock.now();
  const seen = [];
  let started = 0;

  /** Starts a spider after `afterMs`. Its visits bear its name. */
  async function run(fields, { afterMs = 0, link = hub.join() } = {}) {
    const offsetMs = 60_000 * ++started;
    const { name: spider = `spider${started}` } = fields;
    const web = new SimulatedWeb(clock, {
      connect,
      reply(visit) {
        seen.push(Object.assign(visit, { spider }));
        return reply({ ...visit, startMs: visit.startMs - zeroMs });
      },
    });
    if (afterMs > 0) await clock.sleep(afterMs);
    const extras = {
      clock: { now: () => clock.now() + offsetMs, setTimer: clock.setTimer.bind(clock) },
      transport: web,
      random: () => 0.5,
      logTo: { write() {} },
      hub: link && cloning(link),
    };
    const all = { obeyRobots: false, autoThrottle: false, ...fields, name: spider };
    return { ...(await start(spiderWith(all), {}, extras)), endMs: clock.now() - zeroMs };
  }

  /** What the sites saw, in order. */
  const visits = (host) =>
    seen
      .filter((visit) => host === undefined || visit.host === host)
      .map((visit) => ({ ...visit, startMs: visit.startMs - zeroMs, endMs: visit.endMs - zeroMs }));
  const all = (...runs) => clock.run(Promise.all(runs));
  const together = (...spiders) => all(...spiders.map((each) => run(each)));
  return { hub, clock, run, all, together, visits };
}

/** URLs that no other spider has. */
export const pagesFor = (name, host, count) =>
  Array.from({ length: count }, (_, n) => `http://${host}/${name}/${n}`);

/** A spider with this many pages of its own on one host. */
export const on = (name, count, fields, host = "a.test") => ({
  name,
  startUrls: pagesFor(name, host, count),
  ...fields,
});

export const by = (name, visits) => visits.filter(({ spider }) => spider === name);
export const sum = (results, stat) => results.reduce((all, { stats }) => all + stats[stat], 0);
export const lastEndMs = (results) => Math.max(...results.map(({ endMs }) => endMs));
