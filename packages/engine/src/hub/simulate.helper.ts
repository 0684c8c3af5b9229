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
  const webs = [];

  /** Starts a spider after `afterMs`. Its visits bear its name. */
  async function run(fields, { afterMs = 0, options, link = hub.join() } = {}) {
    const spider = fields.name ?? `spider${webs.length}`;
    const web = new SimulatedWeb(clock, {
      connect,
      reply: (visit) => reply({ ...visit, spider, startMs: visit.startMs - zeroMs }),
    });
    const offsetMs = 60_000 * webs.push({ spider, web });
    if (afterMs > 0) await clock.sleep(afterMs);
    const logs = [];
    const result = await start(
      spiderWith({ obeyRobots: false, autoThrottle: false, ...fields, name: spider }),
      options,
      {
        clock: { now: () => clock.now() + offsetMs, setTimer: clock.setTimer.bind(clock) },
        transport: web,
        logTo: { write: (line) => logs.push(JSON.parse(line)) },
        hub: cloning(link),
      },
    );
    return { ...result, logs, endMs: clock.now() - zeroMs };
  }

  /** What the sites saw, in order. */
  function visits(host) {
    return webs
      .flatMap(({ spider, web }) =>
        web.visits.map(({ startMs, endMs, ...visit }) => ({
          ...visit,
          spider,
          startMs: startMs - zeroMs,
          endMs: endMs && endMs - zeroMs,
        })),
      )
      .filter((visit) => host === undefined || visit.host === host)
      .sort((a, b) => a.startMs - b.startMs);
  }

  const together = (...spiders) => clock.run(Promise.all(spiders.map((each) => run(each))));
  return { hub, clock, run, together, visits };
}

/** URLs that no other spider has. */
export const pagesFor = (name, host, count) =>
  Array.from({ length: count }, (_, n) => `http://${host}/${name}/${n}`);

export const gapsOf = (visits) =>
  visits.slice(1).map((next, at) => next.startMs - visits[at].startMs);

export const peakOf = (visits) =>
  Math.max(
    ...visits.map(
      ({ startMs }) =>
        visits.filter((other) => other.startMs <= startMs && other.endMs > startMs).length,
    ),
  );
