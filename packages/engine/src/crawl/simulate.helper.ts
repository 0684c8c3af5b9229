import { Spider } from "@crawl/core";
import { SimulatedWeb, VirtualClock } from "crawl-testkit";
import { TransportError } from "../transport/transport.js";
import { start } from "./library.js";

/** A spider with these fields and hooks. By default it yields each page's URL and follows its links. */
export function spiderWith(fields) {
  class Trial extends Spider {}
  const { parse = parseAll, ...rest } = fields;
  Object.assign(Trial.prototype, { parse });
  return Object.assign(new Trial(), rest);
}

function* parseAll(response) {
  yield { url: response.url };
  if (response.body.length > 0) yield* response.followAll("a");
}

/** What a crawl runs on in place of the real clock, network and log. */
export function simulation({ reply = () => undefined, connect, clock = new VirtualClock() } = {}) {
  const web = new SimulatedWeb(clock, { reply, connect });
  const logs = [];
  const logTo = { write: (line) => logs.push(JSON.parse(line)) };
  return { clock, web, logs, extras: { clock, transport: web, logTo, random: () => 0.5 } };
}

/** Runs a whole crawl on a virtual clock. Times in the result count from its start. */
export async function simulate(fields, { options, ...world } = {}) {
  const { clock, web, logs, extras } = simulation(world);
  const spider = spiderWith({ obeyRobots: false, autoThrottle: false, ...fields });
  const zeroMs = clock.now();
  const result = await clock.run(start(spider, options, extras));
  const visits = web.visits.map((visit) => ({
    ...visit,
    startMs: visit.startMs - zeroMs,
    endMs: visit.endMs && visit.endMs - zeroMs,
  }));
  return {
    ...result,
    spider,
    visits,
    logs,
    tookMs: clock.now() - zeroMs,
    paths: visits.map(({ path }) => path),
    on: (host) => visits.filter((visit) => visit.host === host),
  };
}

export const pagesOf = (host, count) =>
  Array.from({ length: count }, (_, n) => `http://${host}/${n}`);

export const linksTo = (...hrefs) => ({
  body: hrefs.map((href) => `<a href="${href}">link</a>`).join(""),
});

export const redirectTo = (location, status = 302) => ({ status, headers: { location } });

export const refusedConnection = () =>
  new TransportError("refused", "later", "Nothing accepted the connection.");

export const brokenConnection = () =>
  new TransportError("connection", "later", "The connection broke.");
