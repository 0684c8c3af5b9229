import { Spider } from "@crawl/core";
import { openCrawl } from "@crawl/engine/internal";
import { VirtualClock } from "crawl-testkit";
import type { Figure } from "../figure.js";

const REQUESTS = 400_000;
const ROUNDS = 3;

class Idle extends Spider {
  override startUrls = ["http://unused.example/"];
  override downloadDelay = 1;
  override parse(): void {}
}

/** The scheduler and the default throttles alone: no frontier, no network and no callbacks. */
export default async function scheduler(): Promise<Figure[]> {
  const few: number[] = [];
  const many: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    few.push(await microsecondsPerRequest(100));
    many.push(await microsecondsPerRequest(100_000));
  }
  const [fewUs, manyUs] = [Math.min(...few), Math.min(...many)];
  return [
    { name: "a request among 100 domains", value: fewUs, unit: "µs" },
    { name: "a request among 100,000 domains", value: manyUs, unit: "µs" },
    { name: "ratio", value: manyUs / fewUs, atMost: 3 },
  ];
}

async function microsecondsPerRequest(domains: number): Promise<number> {
  const clock = new VirtualClock();
  const { context } = await openCrawl(new Idle(), { logLevel: "silent" }, { clock });
  const { scheduler, sites } = context;
  for (let n = 0; n < domains; n++)
    scheduler.setQueue(sites.origin(`http://site${n}.com`), REQUESTS / domains, 0);

  let left = REQUESTS;
  gc!();
  const startedAtMs = performance.now();
  const done = new Promise<void>((resolve, reject) =>
    scheduler.open({
      hasRoom: () => true,
      onSettled: () => left === 0 && resolve(),
      onError: reject,
      start(turn) {
        const { origin } = turn;
        scheduler.setQueue(origin, origin.size - 1, 0);
        void scheduler.permit(origin.domain, turn).then((permit) => {
          permit.sent();
          permit.answered({ url: origin.name, status: 200, headers: {}, blocked: false });
          permit.release();
          left--;
        });
      },
    }),
  );
  await clock.run(done);
  return ((performance.now() - startedAtMs) * 1000) / REQUESTS;
}
