import { Spider } from "@crawl/core";
import { createHttpTransport } from "@crawl/engine/internal";
import { Agent, request } from "undici";
import type { Figure } from "../figure.js";
import { startServer } from "../wire/start-server.js";

const REQUESTS = 15_000;
const CONCURRENCY = 16;
const ROUNDS = 3;
const headers = { "user-agent": "bench", accept: "text/html" };

type Client = (urls: string[]) => Promise<void>;

/** What a request for a tiny page costs, against a loop that has nothing but undici. */
export default async function transport(): Promise<Figure[]> {
  const server = await startServer();
  const urls = Array.from({ length: REQUESTS }, (_, n) => `http://127.0.0.1:${server.port}/${n}`);
  const clients = Object.entries({ "bare undici": bare, transport: ours, "whole crawl": crawl });
  const best = clients.map(() => ({ rate: 0, cpuUs: Infinity }));

  // In turns, and the best of each, since other work on the machine can only slow a round.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, [, client]] of clients.entries()) {
      const [startMs, startCpu] = [performance.now(), process.cpuUsage()];
      await client(urls);
      const { user, system } = process.cpuUsage(startCpu);
      const { rate, cpuUs } = best[index]!;
      best[index] = {
        rate: Math.max(rate, (1000 * REQUESTS) / (performance.now() - startMs)),
        cpuUs: Math.min(cpuUs, (user + system) / REQUESTS),
      };
    }
  }
  await server.stop();
  const shareOf = (index: number): number => (100 * best[index]!.rate) / best[0]!.rate;
  return [
    ...clients.flatMap(([name], index) => [
      { name, value: best[index]!.rate, unit: "pages/s" },
      { name: `${name}, processor time`, value: best[index]!.cpuUs, unit: "µs/page" },
    ]),
    { name: "transport, against bare undici", value: shareOf(1), unit: "%", atLeast: 90 },
    { name: "whole crawl, against bare undici", value: shareOf(2), unit: "%", atLeast: 50 },
  ];
}

async function inParallel(urls: string[], get: (url: string) => Promise<unknown>): Promise<void> {
  const queue = urls.values();
  async function work(): Promise<void> {
    for (const url of queue) await get(url);
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, work));
}

const bare: Client = async (urls) => {
  const dispatcher = new Agent();
  await inParallel(urls, async (url) => (await request(url, { dispatcher, headers })).body.bytes());
  await dispatcher.close();
};

const ours: Client = async (urls) => {
  const client = createHttpTransport({ http2: true, ca: [] });
  await inParallel(urls, (url) =>
    client.send({
      url,
      method: "GET",
      headers,
      body: undefined,
      timeoutMs: 30_000,
      maxBytes: 1 << 20,
      proxy: false,
      publicOnly: false,
      onSend: () => {},
      onHeaders: () => true,
    }),
  );
  await client.close();
};

const crawl: Client = async (urls) => {
  class Tiny extends Spider {
    override startUrls = urls;
    override concurrentRequests = CONCURRENCY;
    override autoThrottle = false;
    override proxy = false as const;
    override parse = (): object => ({});
  }
  const { items } = await new Tiny().start({ logLevel: "warn" });
  if (items.length !== urls.length) throw new Error(`Only ${items.length} pages were read.`);
};
