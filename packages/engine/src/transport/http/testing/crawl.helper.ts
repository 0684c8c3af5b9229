import { Request, type RequestError, type Response, type RunOptions, Spider } from "@crawl/core";
import "../../../index.js";
import { AUTHORITY } from "./certificates.helper.js";
import { answer } from "./servers.helper.js";

export const page = (title: string, ...links: string[]) =>
  answer(`<title>${title}</title>${links.map((href) => `<a href="${href}">link</a>`).join("")}`);

/** Gives each page's title, follows every link, and notes what fails. */
export class Reader extends Spider {
  obeyRobots = false;
  autoThrottle = false;
  proxy = false as const;
  tls = { ca: [AUTHORITY.cert] };
  readonly errors: RequestError[] = [];

  constructor(readonly seeds: (string | Request)[]) {
    super();
  }

  override startRequests() {
    return this.seeds;
  }

  override *parse(response: Response): Generator<object> {
    yield { title: response.css("title::text").get() };
    yield* response.followAll("a");
  }

  override onError(error: RequestError) {
    this.errors.push(error);
  }
}

export async function crawl(
  seeds: (string | Request)[] | Reader,
  settings: RunOptions["settings"] = {},
  options: RunOptions = {},
) {
  const spider = seeds instanceof Reader ? seeds : new Reader(seeds);
  const result = await spider.start({ logLevel: "silent", settings, ...options });
  const titles: string[] = result.items.map(({ title }) => title);
  const kinds = spider.errors.map(({ kind }) => kind);
  return { ...result, titles: titles.sort(), kinds: kinds.sort() };
}
