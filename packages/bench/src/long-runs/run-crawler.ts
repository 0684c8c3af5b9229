import { fork } from "node:child_process";
import { once } from "node:events";
import { scratchFolder } from "../scratch-folder.js";
import type { Order, Report } from "./crawler.js";

/** Crawls a shop from a process of its own, so that the server is no part of what is measured. */
export async function runCrawler(order: Order, folder: string = scratchFolder()): Promise<Report> {
  const child = fork(new URL("crawler.js", import.meta.url), [JSON.stringify(order)], {
    cwd: folder,
    execArgv: ["--expose-gc"],
  });
  let report: Report | undefined;
  child.on("message", (message: Report) => (report = message));
  const [code] = await once(child, "close");
  if (!report) throw new Error(`The crawler ended with code ${code}, and made no report.`);
  return report;
}
