import { Request, SetupError, type Spider } from "@crawl/core";
import {
  checkResult,
  callbackOf,
  isPlainObject,
  parseJson,
  recordOf,
  requestOf,
  resultsOf,
} from "@crawl/core/internal";
import { encodeItem } from "@crawl/engine/internal";
import type { Command } from "commander";
import { addRenderFlag, addSpiderFlags, type SpiderFlags } from "../flags/spider-flags.js";
import { parseUrl } from "../flags/url.js";
import { loadSpider } from "../loader/load-spider.js";
import { show } from "../one-page/evaluate.js";
import { withEngine } from "../one-page/with-engine.js";
import { printNotice } from "../terminal/messages.js";
import { printable } from "../terminal/printable.js";

interface ParseFlags extends SpiderFlags {
  callback: string;
  meta?: object;
  render?: boolean;
}

const EXAMPLES = `
No request that it yields is sent, and no item reaches onItem or a pipeline.

Examples:
  crawl parse spider.ts https://example.com/
  crawl parse spider.ts https://example.com/book/1 -c parseBook -m '{"id":1}'`;

export function addParseCommand(program: Command): void {
  const command = program
    .command("parse")
    .description("run one callback on one page, and show what it yields")
    .argument("<file>", "a .ts or .js file that exports a Spider")
    .argument("<url>", "the page", parseUrl)
    .option("-c, --callback <name>", "the method to run", "parse")
    .option("-m, --meta <json>", "the request's meta", parseMeta);
  addSpiderFlags(addRenderFlag(command))
    .addHelpText("after", EXAMPLES)
    .action(async (file: string, url: URL, flags: ParseFlags) => {
      process.exitCode = await parse(file, url, flags);
    });
}

async function parse(file: string, url: URL, flags: ParseFlags): Promise<number> {
  const { spider, settings } = await loadSpider(file, flags);
  const callback = methodOf(spider, flags.callback);
  return withEngine(spider, settings, async () => {
    // The page is rendered as it would be in a crawl.
    const render = spider.rendering || flags.render;
    const response = await spider.fetch(
      new Request(url, { callback: flags.callback, meta: flags.meta, render }),
    );
    keepHome(spider, url.origin);
    const counts = { items: 0, requests: 0 };
    for await (const value of await resultsOf(callback.call(spider, response))) {
      const result = checkResult(value);
      if (!result) continue;
      counts[result instanceof Request ? "requests" : "items"]++;
      process.stdout.write(`${printable(describeResult(result))}\n`);
    }
    const yielded = `items: ${counts.items}, requests: ${counts.requests}`;
    printNotice(`${flags.callback}() on ${response.url} (${response.status}) gave ${yielded}`);
  });
}

/** As in a crawl, what a callback fetches may have been read off its page, and gets no secrets. */
function keepHome(spider: Spider, homeOrigin: string): void {
  const fetch = spider.fetch.bind(spider) as (...args: unknown[]) => Promise<any>;
  spider.fetch = async (target: Request | URL | string, ...others: unknown[]) => {
    const request = target instanceof Request ? target : new Request(target);
    return fetch(requestOf({ homeOrigin, ...recordOf(request) }), ...others);
  };
}

function describeResult(result: object): string {
  if (!(result instanceof Request)) return `item     ${encodeItem(result)}`;
  const { method, url, meta } = result;
  const record = recordOf(result);
  const callback = callbackOf(record);
  const name = typeof callback === "function" ? callback.name || "a function" : callback;
  const way = [record.saveTo && `saveTo ${record.saveTo}`, name].filter(Boolean).join(" -> ");
  const withMeta = isPlainObject(meta) && Object.keys(meta).length === 0 ? "" : ` ${show(meta)}`;
  return `request  ${method} ${url} -> ${way}${withMeta}`;
}

function methodOf(spider: Spider, name: string): (...args: unknown[]) => unknown {
  const method = Reflect.get(spider, name);
  if (typeof method === "function") return method;
  const own = Object.getOwnPropertyNames(Object.getPrototypeOf(spider));
  const methods = own.filter((member) => member !== "constructor").join(", ");
  throw new SetupError(
    `The spider has no ${name}(). Give --callback one of its methods: ${methods}`,
  );
}

function parseMeta(text: string): object {
  try {
    const meta: unknown = parseJson(text);
    if (isPlainObject(meta)) return meta;
  } catch {
    // Refused below, like JSON that is not an object.
  }
  throw new SetupError(`Give --meta a JSON object, such as '{"id":1}'.`);
}
