import { Spider } from "@crawl/core";
import { createHttpTransport, readBody } from "@crawl/engine/internal";
import { Agent, request } from "undici";
import type { Figure } from "../figure.js";
import { startServer } from "../wire/start-server.js";

const REQUESTS = 15_000;
const CONCURRENCY = 16;
const ROUNDS = 3;
const headers = { "user-agent": "bench", accept: "text/html" };

type Client = (urls: string[]) => Promise<void>;

/** A client, with the best figures of its rounds so far. */
interface Contender {
  readonly name: string;
  readonly client: Client;
  rate: number;
  cpuUs: number;
}

/** What a request for a tiny page costs, against a loop that has nothing but undici. */
export default async function transport(): Promise<Figure[]> {
  const server = await startServer();
  const urls = Array.from({ length: REQUESTS }, (_, n) => `http://127.0.0.1:${server.port}/${n}`);
  const bare = contender("bare undici", bareUndici);
  const alone = contender("transport", transportAlone);
  const whole = contender("whole crawl", wholeCrawl);
  const contenders = [bare, alone, whole];

  // In turns, and the best of each, since other work on the machine can only slow a round.
  for (let round = 0; round < ROUNDS; round++) {
    for (const each of contenders) await runRound(each, urls);
  }
  await server.stop();
  const shareOf = ({ rate }: Contender): number => (100 * rate) / bare.rate;
  return [
    ...contenders.flatMap(({ name, rate, cpuUs }) => [
      { name, value: rate, unit: "pages/s" },
      { name: `${name}, processor time`, value: cpuUs, unit: "µs/page" },
    ]),
    { name: "transport, against bare undici", value: shareOf(alone), unit: "%", atLeast: 90 },
    { name: "whole crawl, against bare undici", value: shareOf(whole), unit: "%", atLeast: 50 },
  ];
}

function contender(name: string, client: Client): Contender {
  return { name, client, rate: 0, cpuUs: Infinity };
}

async function runRound(best: Contender, urls: string[]): Promise<void> {
  const startMs = performance.now();
  const startCpu = process.cpuUsage();
  await best.client(urls);
  const { user, system } = process.cpuUsage(startCpu);
  best.rate = Math.max(best.rate, (1000 * urls.length) / (performance.now() - startMs));
  best.cpuUs = Math.min(best.cpuUs, (user + system) / urls.length);
}

async function inParallel(urls: string[], get: (url: string) => Promise<unknown>): Promise<void> {
  const queue = urls.values();
  async function work(): Promise<void> {
    for (const url of queue) await get(url);
  }
  await Promise.all(Array.from({ length: CONCURRENCY }, work));
}

const bareUndici: Client = async (urls) => {
  const dispatcher = new Agent();
  await inParallel(urls, async (url) => (await request(url, { dispatcher, headers })).body.bytes());
  await dispatcher.close();
};

const transportAlone: Client = async (urls) => {
  const client = createHttpTransport({ http2: true, ca: [] });
  await inParallel(urls, async (url) => {
    const response = await client.send({
      url,
      method: "GET",
      headers,
      body: undefined,
      timeoutMs: 30_000,
      proxy: false,
      publicOnly: false,
      onSend: () => {},
    });
    await readBody(response, { maxBytes: 1 << 20 });
  });
  await client.close();
};

const wholeCrawl: Client = async (urls) => {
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
