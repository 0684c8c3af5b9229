import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CRAWL_BIN, descendantsOf, type Handler, readOfProcess, startSite } from "crawl-testkit";
import type { Figure } from "../figure.js";
import { median } from "../median.js";
import { scratchFolder } from "../scratch-folder.js";

const PAGES = Number(process.env.CRAWL_RENDERED_PAGES ?? 2000);
const PAGES_PER_SAMPLE = 10;

/** About 200 KB of script, which makes two calls in a row and then draws 200 rows. */
const VIEWS = Array.from(
  { length: 3000 },
  (_, view) =>
    `(stock) => ({ key: ${view}, label: "Shelf ${view} holds " + (stock + ${view}) % 89 })`,
);
const APP = `const views = [${VIEWS.join(",\n")}];
(async () => {
  const { id } = await (await fetch("/api/product" + location.pathname)).json();
  const { stock } = await (await fetch("/api/stock/" + id)).json();
  const rows = views.map((view) => view(stock)).slice(0, 200).map(({ label }) => "<li>" + label);
  document.body.innerHTML = "<h1>" + id + "</h1><ul>" + rows.join("") + "</ul>";
})();`;

const SPIDER = `
import { Spider } from "@crawl/core";

export default class Shop extends Spider {
  startUrls = Array.from({ length: ${PAGES} }, (_, page) => this.args.url + page);
  concurrentRequests = 4;
  rendering = { waitFor: "h1" };

  parse(response) {
    return { isRight: response.url.endsWith("/" + response.css("h1").text()) };
  }
}`;

/** A long rendered crawl with four tabs: the memory of all its processes, and what a page costs. Linux only. */
export default async function rendering(): Promise<Figure[]> {
  const cwd = scratchFolder();
  const megabytes: number[] = [];
  let [pages, cpuMs] = [0, 0];
  const site = await startSite((request, response) => {
    if (request.url!.startsWith("/api/stock") && ++pages % PAGES_PER_SAMPLE === 0) {
      const family = descendantsOf(process.pid);
      megabytes.push(sum(family.map(megabytesOf)));
      cpuMs = sum(family.map(cpuMsOf));
    }
    answer(request, response);
  });
  writeFileSync(join(cwd, "shop.mjs"), SPIDER);
  const args = ["run", "shop.mjs", "-o", "items.jsonl", "-a", `url=${site.url("/")}`];
  await once(spawn(process.execPath, [CRAWL_BIN, ...args], { cwd, stdio: "ignore" }), "exit");
  await site.close();

  const right = readFileSync(join(cwd, "items.jsonl"), "utf8").match(/true/g)?.length ?? 0;
  const seconds = (site.visits.at(-1)!.startMs - site.visits[0]!.startMs) / 1000;
  const quarter = (nth: number): number =>
    median(megabytes.slice(((nth - 1) * megabytes.length) / 4, (nth * megabytes.length) / 4));
  return [
    { name: "pages read rightly", value: right, atLeast: PAGES },
    { name: "rendered pages", value: right / seconds, unit: "pages/s" },
    { name: "processor time for a page", value: cpuMs / pages, unit: "ms" },
    {
      name: "peak memory of all processes",
      value: Math.max(...megabytes),
      unit: "MB",
      atMost: 800,
    },
    { name: "  its median in the second quarter", value: quarter(2), unit: "MB" },
    // Tabs grow until they are retired, so two medians differ a little by chance.
    { name: "  and in the last", value: quarter(4), unit: "MB", atMost: quarter(2) * 1.03 },
  ];
}

const answer: Handler = ({ url = "" }, response) => {
  const id = Number(url.split("/").at(-1));
  if (url === "/app.js") {
    response.writeHead(200, { "content-type": "text/javascript", "cache-control": "max-age=3600" });
    return response.end(APP);
  }
  if (url.startsWith("/api/"))
    return setTimeout(() => response.end(JSON.stringify({ id, stock: id % 7 })), 20);
  const shell = '<!doctype html><body><script src="/app.js"></script>';
  return response.writeHead(200, { "content-type": "text/html" }).end(shell);
};

/** Its proportional share, so that what processes share is counted once, mapped files included. */
function megabytesOf(pid: number): number {
  return Number(/^Pss:\s+(\d+)/m.exec(readOfProcess(pid, "smaps_rollup"))?.[1] ?? 0) / 1024;
}

/** Its own and that of its children that have ended, which the kernel counts in hundredths of a second. */
function cpuMsOf(pid: number): number {
  const fields = readOfProcess(pid, "stat").split(") ").at(-1)!.split(" ");
  return sum(fields.slice(11, 15).map(Number)) * 10;
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
