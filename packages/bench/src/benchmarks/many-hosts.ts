import { fork } from "node:child_process";
import { once } from "node:events";
import type { Figure } from "../figure.js";
import { MEGABYTE } from "../memory.js";
import { scratchFolder } from "../scratch-folder.js";
import type { HostsReport } from "../wire/host-crawler.js";
import { startServer } from "../wire/start-server.js";

const HOSTS = 20_000;
const EXIT_PATIENCE_MS = 10_000;

/** robots.txt and one page from each of many hosts, with the default settings. */
export default async function manyHosts(): Promise<Figure[]> {
  const server = await startServer();
  const crawler = fork(
    new URL("../wire/host-crawler.js", import.meta.url),
    [`${server.port}`, `${HOSTS}`],
    {
      cwd: scratchFolder(),
      execArgv: ["--expose-gc"],
    },
  );
  let report: HostsReport | undefined;
  let endedAtMs = 0;
  crawler.on("message", (message: HostsReport) => {
    report = message;
    endedAtMs = performance.now();
    setTimeout(() => crawler.kill(), EXIT_PATIENCE_MS).unref();
  });
  const [code] = await once(crawler, "close");
  const exitMs = performance.now() - endedAtMs;
  const peakSockets = await server.stop();
  if (!report) throw new Error(`The crawler ended with code ${code}, and made no report.`);

  const { pages, seconds, peakRssBytes, heapBytes } = report;
  // Idle hosts are forgotten in batches, so the heap is a sawtooth and only its peaks compare.
  const earlyPeak = Math.max(...heapBytes.slice(0, heapBytes.length / 2));
  const lateGrowth = (Math.max(...heapBytes) - earlyPeak) / MEGABYTE;
  return [
    { name: "hosts read", value: pages, atLeast: HOSTS },
    { name: "speed", value: pages / seconds, unit: "hosts/s" },
    { name: "most sockets open", value: peakSockets, atMost: 600 },
    { name: "peak memory", value: peakRssBytes / MEGABYTE, unit: "MB", atMost: 300 },
    { name: "peak live heap", value: Math.max(...heapBytes) / MEGABYTE, unit: "MB" },
    { name: "rise of that peak in the second half", value: lateGrowth, unit: "MB", atMost: 10 },
    { name: "from the crawl's end to the process's exit", value: exitMs, unit: "ms", atMost: 1000 },
  ];
}
