import { Socket } from "node:net";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { peakInFlight, smallestGap, startSite } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { start } from "../crawl/library.js";
import { spiderWith } from "../crawl/simulate.helper.js";
import { createHttpTransport } from "../transport/http/http-transport.js";

const DELAY_MS = 200;

/** Crawls a real server, and gives its log with the longest time for which this process stood still. */
async function crawl(
  { hosts = ["a.localhost"], pages = 5, handle = answerAtOnce, transport },
  fields,
) {
  const site = await startSite(handle);
  onTestFinished(site.close);
  const startUrls = hosts.flatMap((host) =>
    Array.from({ length: pages }, (_, n) => site.url(`/${n}`, host)),
  );
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  await start(
    spiderWith({ startUrls, obeyRobots: false, autoThrottle: false, ...fields }),
    {},
    { transport },
  );
  stalls.disable();
  expect(site.visits).toHaveLength(startUrls.length);
  // The server shares this thread, so it can notice a request late by a few turns of the loop.
  return { visits: site.visits, slackMs: (3 * stalls.max) / 1e6 };
}

function answerAtOnce(_request, response) {
  response.end();
}

/** Answers only once this many requests are waiting, so the peak is reached on any machine. */
function answerInGroupsOf(count) {
  const waiting = [];
  return (_request, response) => {
    if (waiting.push(response) < count) return;
    const group = waiting.splice(0);
    setTimeout(() => group.forEach((each) => each.end()), 50);
  };
}

/** The first connection takes longer than the delay. Later ones are made at once. */
function withSlowHandshake() {
  let handshakeMs = 1.9 * DELAY_MS;
  const connector = (address, port) => {
    const socket = new Socket();
    setTimeout(() => socket.connect(port, address), handshakeMs);
    handshakeMs = 0;
    return socket;
  };
  return createHttpTransport({ http2: true, ca: [], connector });
}

test("requests arrive a delay apart", async () => {
  const { visits, slackMs } = await crawl({}, { downloadDelay: DELAY_MS / 1000 });
  expect(smallestGap(visits)).toBeGreaterThanOrEqual(DELAY_MS - slackMs);

  const control = await crawl({}, { downloadDelay: 0 });
  expect(smallestGap(control.visits)).toBeLessThan(DELAY_MS / 2);
});

test("a slow handshake does not shrink the next gap", async () => {
  const fields = { downloadDelay: DELAY_MS / 1000 };
  const { visits, slackMs } = await crawl({ pages: 3, transport: withSlowHandshake() }, fields);
  expect(smallestGap(visits)).toBeGreaterThanOrEqual(DELAY_MS - slackMs);

  // The control stamps each send as it is handed over, before the handshake.
  const real = withSlowHandshake();
  const send = (exchange) => {
    exchange.onSend();
    return real.send({ ...exchange, onSend() {} });
  };
  const control = await crawl({ pages: 3, transport: { ...real, send } }, fields);
  expect(smallestGap(control.visits)).toBeLessThan(DELAY_MS / 2 + control.slackMs);
});

/** The first answer is a 429, and a second connection is not made until it has been read. */
async function refusedWhileConnecting(retryAfter) {
  const site = await startSite((_request, response) => {
    if (site.visits.length === 1) response.writeHead(429, { "retry-after": retryAfter });
    response.end();
  });
  onTestFinished(site.close);
  let onRefused;
  const refused = new Promise((resolve) => (onRefused = resolve));
  let connections = 0;
  const connector = (address, port) => {
    const socket = new Socket();
    void Promise.resolve(connections++ > 0 && refused).then(() => socket.connect(port, address));
    return socket;
  };
  const real = createHttpTransport({ http2: true, ca: [], connector });
  const transport = { ...real, send: (exchange) => real.send(exchange).finally(onRefused) };
  const startUrls = [0, 1, 2].map((n) => site.url(`/${n}`, "127.0.0.1"));
  const spider = spiderWith({ startUrls, obeyRobots: false, autoThrottle: false });
  return {
    visits: site.visits,
    ...(await start(spider, {}, { transport, logTo: { write() {} } })),
  };
}

test("a request that is still connecting keeps a Retry-After", async () => {
  const { visits, stats } = await refusedWhileConnecting("1");
  expect(stats).toMatchObject({ pagesCount: 3, requestsCount: 4, retriesCount: 1 });
  expect(visits[1].startMs - visits[0].startMs).toBeGreaterThanOrEqual(990);

  const long = await refusedWhileConnecting("7200");
  expect(long.visits).toHaveLength(1);
  expect(long).toMatchObject({ reason: "stalled", stats: { pendingRequestsCount: 3 } });
});

test.each([
  [{ concurrentRequestsPerDomain: 2 }, ["a.localhost"], 2],
  [{ concurrentRequests: 3 }, ["a.localhost", "b.localhost"], 3],
])("%o is reached and never passed", async (cap, hosts, peak) => {
  const { visits } = await crawl({ hosts, pages: 6, handle: answerInGroupsOf(peak) }, cap);
  expect(peakInFlight(visits)).toBe(peak);

  const control = await crawl({ hosts, pages: 6, handle: answerInGroupsOf(6) }, {});
  expect(peakInFlight(control.visits)).toBeGreaterThanOrEqual(6);
});
