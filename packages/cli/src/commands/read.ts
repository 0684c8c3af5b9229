import { SetupError } from "@crawl/core";
import type { Command } from "commander";
import { WatchedArgs } from "../flags/args.js";
import { settingsFrom } from "../flags/settings.js";
import { addRenderFlag, addSetFlag } from "../flags/spider-flags.js";
import { parseUrl } from "../flags/url.js";
import { printPage } from "../read/print-page.js";
import { Reader } from "../read/reader.js";
import { addRunFlags, type RunFlags, runSpider } from "./run.js";

interface ReadFlags extends Omit<RunFlags, "arg"> {
  follow?: boolean;
  render?: boolean;
}

const EXAMPLES = `
With --follow, --urls or an output, each page is an item of { url, title, markdown }.

Examples:
  crawl read https://example.com/post > post.md
  crawl read https://example.com/docs/ --follow -O docs.jsonl --state job
  crawl read --urls posts.txt -o posts.csv -s downloadDelay=1`;

export function addReadCommand(program: Command): void {
  const command = program
    .command("read")
    .description("print a page's main content as Markdown, or mirror a site")
    .argument("[url]", "the page", parseUrl)
    .option("--follow", "also read the pages in its folder and below");
  addRunFlags(addSetFlag(addRenderFlag(command)))
    .addHelpText("after", EXAMPLES)
    .action(async (url: URL | undefined, flags: ReadFlags) => {
      process.exitCode = await read(url, flags);
    });
}

function read(url: URL | undefined, flags: ReadFlags): Promise<number> {
  const { follow = false, render = false, set = [], ...options } = flags;
  if (!url && !options.urls) throw new SetupError("Give a URL, or a list of them with --urls.");
  if (url && !(follow || options.urls || options.output || options.overwrite)) {
    if (Object.keys(options).length === 0) return printPage(url, set, render);
    throw new SetupError(
      "One page is printed with only --render and -s. Add --follow, or -o FILE.",
    );
  }

  const spider = new Reader({ follows: follow });
  // The name tells one site's job from another's on Redis.
  spider.name = url ? `read-${url.hostname.replace(/[^\w.-]/g, "")}` : "read";
  spider.startUrls = url ? [url.href] : [];
  const settings = settingsFrom(set, spider);
  spider.rendering = render || Boolean(settings.rendering);
  // A saved job refuses other start URLs only if they come from other arguments.
  if (url) spider.args.url = url.href;
  const loaded = { spider, settings, args: new WatchedArgs([]) };
  return runSpider(loaded, options, import.meta.filename);
}
