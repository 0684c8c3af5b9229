import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { startCrawl } from "crawl-testkit";
import type { Figure } from "../figure.js";
import { generatedPage, startShop } from "../long-runs/shop.js";
import { median } from "../median.js";
import { MEGABYTE } from "../memory.js";
import { scratchFolder } from "../scratch-folder.js";

const SPIDERS = 300;
const PAGES = 10;
/** The spiders that stand for the start and for the end. The very first run while memory still fills. */
const SAMPLE = 50;

/** What a spider sees of the whole process as it ends. */
interface Sample {
  rss: number;
  peakKb: number;
  files: number;
  cpuMs: number;
}

const spiderSource = (name: string, url: string): string => `
import { readdirSync } from "node:fs";
import { type Response, Spider } from "@crawl/core";

export default class extends Spider {
  name = "${name}";
  startUrls = ["${url}"];

  async *parse(response: Response) {
    yield { title: response.css("title::text").get(), headings: response.css("h2::text").getAll() };
    yield* response.followAll("a[data-child]");
  }

  onClose() {
    const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
    const files = readdirSync("/dev/fd").length;
    const cpuMs = (userCPUTime + systemCPUTime) / 1000;
    console.log(JSON.stringify({ rss: process.memoryUsage.rss(), peakKb: maxRSS, files, cpuMs }));
  }
}`;

/** Small spiders on one site, eight at a time, each with a saved job and a file of its own. */
export default async function project(): Promise<Figure[]> {
  const samples = await crawl();
  const [early, late] = [samples.slice(SAMPLE, 2 * SAMPLE), samples.slice(-SAMPLE - 8, -8)];
  const growth = (what: keyof Sample): number =>
    median(late.map((each) => each[what])) - median(early.map((each) => each[what]));
  const most = (what: keyof Sample): number => Math.max(...samples.map((each) => each[what]));
  return [
    { name: "peak memory", value: most("peakKb") / 1024, unit: "MB", atMost: 400 },
    {
      name: "its growth over 200 spiders",
      value: growth("rss") / MEGABYTE,
      unit: "MB",
      atMost: 20,
    },
    { name: "most open files", value: most("files") },
    { name: "their growth over 200 spiders", value: growth("files"), atMost: 20 },
    { name: "processor time for a spider", value: most("cpuMs") / SPIDERS, unit: "ms" },
  ];
}

async function crawl(): Promise<Sample[]> {
  const cwd = scratchFolder();
  const site = await startShop({ bodies: [generatedPage(30)], linksPerPage: PAGES, size: PAGES });
  const names = Array.from({ length: SPIDERS }, (_, index) => `shop${index}`);
  mkdirSync(join(cwd, "spiders"));
  for (const name of names)
    writeFileSync(join(cwd, "spiders", `${name}.ts`), spiderSource(name, site.url("/p/0")));

  const flags = ["--parallel=8", "-O", "out/{name}.jsonl", "--state=state/{name}"];
  const run = startCrawl(["run", "spiders", ...flags], { cwd, timeout: 1_800_000 });
  const { code, stdout, stderr } = await run.ended;
  await site.close();

  const linesOf = (text: string): string[] => text.trimEnd().split("\n");
  const isWhole = (name: string): boolean =>
    linesOf(readFileSync(join(cwd, "out", `${name}.jsonl`), "utf8")).length === PAGES;
  if (code !== 0 || !names.every(isWhole)) throw new Error(`Items are missing.\n${stderr}`);
  return linesOf(stdout).map((line) => JSON.parse(line));
}
