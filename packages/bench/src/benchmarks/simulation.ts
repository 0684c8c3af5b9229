import { Spider } from "@crawl/core";
import { start } from "@crawl/engine/internal";
import { peakInFlight, SimulatedWeb, UnevenWeb, VirtualClock } from "crawl-testkit";
import type { Figure } from "../figure.js";

const PAGES = 500_000;
const HOUR_MS = 3_600_000;

class Reader extends Spider {
  override parse(): void {}
}

/** The whole engine on a virtual clock, with default AutoThrottle, Crawl-delays and hourly quotas. */
export default async function simulation(): Promise<Figure[]> {
  const clock = new VirtualClock();
  const uneven = new UnevenWeb(PAGES, HOUR_MS);
  const transport = new SimulatedWeb(clock, { reply: uneven.replier() });
  const options = { settings: uneven.settings, logLevel: "warn" };
  const { stats } = await clock.run(start(new Reader(), options, { clock, transport }));

  const listed = uneven.sites.reduce((sum, { pages }) => sum + pages, 0);
  return [
    {
      name: "pages over 80 uneven domains",
      value: stats.pagesCount,
      atLeast: listed,
      atMost: listed,
    },
    {
      name: "domains on which a limit was broken",
      value: uneven.offended(transport.visits).length,
      atMost: 0,
    },
    { name: "most requests in flight", value: peakInFlight(transport.visits), atMost: 16 },
    { name: "simulated time", value: stats.elapsedSeconds / 3600, unit: "h" },
    {
      name: "over the shortest possible time",
      value: 100 * ((1000 * stats.elapsedSeconds) / uneven.shortestMs - 1),
      unit: "%",
      atMost: 2,
    },
  ];
}
