import { Request, type Response, Spider } from "@crawl/core";
import type { Pair } from "../flags/pairs.js";
import { settingsFrom } from "../flags/settings.js";
import { ExitCode } from "../lifecycle/exit.js";
import { withEngine } from "../one-page/with-engine.js";
import { printError } from "../terminal/messages.js";
import { printable } from "../terminal/printable.js";
import { isHtml, noContent } from "./reader.js";

/** Prints one page's main content as Markdown, and gives the exit code. */
export async function printPage(url: URL, set: Pair[], render: boolean): Promise<number> {
  const spider = new Spider();
  const settings = settingsFrom(set, spider);
  const rendering = settings.rendering ?? render;
  let response: Response | undefined;
  const code = await withEngine(spider, settings, async () => {
    response = await spider.fetch(new Request(url, { render: rendering }));
  });
  if (!response) return code;

  const markdown = isHtml(response) ? response.main().markdown() : "";
  if (!markdown) {
    printError(isHtml(response) ? noContent(Boolean(rendering)) : notHtml(response));
    return ExitCode.failed;
  }
  // A file or a pipe gets the text exactly.
  process.stdout.write(`${process.stdout.isTTY ? printable(markdown) : markdown}\n`);
  return code;
}

function notHtml({ headers }: Response): string {
  const type = headers.get("content-type") ?? "no type";
  return `The page is not HTML (${type}). To see it as it is, use: crawl shell URL -c response.text`;
}
