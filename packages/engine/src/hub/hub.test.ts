import { once } from "node:events";
import { MessageChannel } from "node:worker_threads";
import { resolveSettings } from "@crawl/core/internal";
import { peakInFlight, startSite, VirtualClock } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { start } from "../crawl/library.js";
import { spiderWith } from "../crawl/simulate.helper.js";
import { Hub } from "./hub.js";
import { linkOver, serveOver } from "./port.js";
import { command, on } from "./simulate.helper.js";
import { encodeTerms } from "./terms.js";

const claimOn = (domain, fields = {}) => ({
  domain,
  host: domain,
  terms: encodeTerms(resolveSettings(spiderWith(fields)).settings, domain, 0),
});

function channelTo(hub) {
  const { port1, port2 } = new MessageChannel();
  serveOver(port1, hub.join());
  return { link: linkOver(port2), port: port2, closed: once(port1, "close") };
}

test("crawls share a cap and robots.txt over message ports, and leave when they end", async () => {
  const site = await startSite((_, response) => setTimeout(() => response.end(), 5));
  onTestFinished(() => site.close());
  const hub = new Hub();
  async function run(name) {
    const { link, closed } = channelTo(hub);
    const startUrls = Array.from({ length: 8 }, (_, n) => site.url(`/${name}/${n}`));
    const spider = spiderWith({ startUrls, concurrentRequestsPerDomain: 1 });
    await start(spider, {}, { hub: link, logTo: { write() {} } });
    await closed;
  }
  await Promise.all(["a", "b", "c"].map(run));
  expect([site.visits.length, peakInFlight(site.visits), hub.size.crawls]).toEqual([25, 1, 0]);
});

test("a port that closes, as a dead thread's does, frees its slot", async () => {
  const hub = new Hub();
  const claim = claimOn("a.test", { concurrentRequestsPerDomain: 1, autoThrottle: false });
  const [first, second] = [channelTo(hub), hub.join()];
  expect(await first.link.ask(claim)).toHaveProperty("ticket");
  expect(await second.ask(claim)).toMatchObject({ limit: "concurrentRequestsPerDomain" });
  first.port.close();
  expect(await second.listen()).toEqual([{ type: "turn", domain: "a.test" }]);
});

test("only the headers that are about pace leave a crawl", async () => {
  const headers = { "set-cookie": "session=secret", "x-ratelimit-remaining": "9" };
  const { hub, run, all } = command({ reply: () => ({ headers }) });
  const [link, told] = [hub.join(), []];
  const answered = (_, outcome) => told.push(outcome.headers);
  await all(run(on("a", 1), { link: { ...link, answered } }));
  expect(told).toEqual([{ "x-ratelimit-remaining": "9" }]);
});

test("idle domains are forgotten as crawls come and go, but no limit is", async () => {
  const clock = new VirtualClock();
  const hub = new Hub(clock);
  async function send(link, claim) {
    const reply = await link.ask(claim);
    link.sent(reply.ticket);
    link.release(reply.ticket);
    return reply;
  }
  const { terms } = claimOn("any.test");
  const first = hub.join();
  await send(first, claimOn("daily.test", { rateLimitPerDomain: { requests: 1, per: "1d" } }));
  await send(first, claimOn("slow.test", { downloadDelay: 3 }));
  first.leave();

  for (let crawl = 0; crawl < 120; crawl++) {
    const link = hub.join();
    for (let n = 0; n < 100; n++) await send(link, { domain: `${crawl}-${n}.test`, terms });
    link.leave();
    await clock.run(clock.sleep(1000));
  }
  expect(hub.size.crawls).toBe(0);
  expect(hub.size.domains).toBeLessThanOrEqual(5000);

  const last = hub.join();
  expect(await send(last, claimOn("daily.test"))).toMatchObject({ limit: "rateLimitPerDomain" });
  expect(await send(last, claimOn("slow.test"))).toHaveProperty("ticket");
  expect(await send(last, claimOn("slow.test"))).toMatchObject({ limit: "downloadDelay" });
});
