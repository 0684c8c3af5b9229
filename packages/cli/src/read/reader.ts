import { type Request, type Response, Spider } from "@crawl/core";
import { formatOf, redactUrl } from "@crawl/core/internal";
import { folderOf, isInFolder } from "./folder.js";

interface PageItem {
  url: string;
  title: string;
  markdown: string;
}

/** The spider behind `crawl read`. Each request carries its folder, so a job resumes anywhere. */
export class Reader extends Spider<PageItem> {
  override acceptTypes = ["text/html", "application/xhtml+xml"];
  override itemKey = "url";
  /** A site that has turned into empty shells must not replace the last good mirror. */
  override expect = { filled: { markdown: 0.5 } };
  readonly #follows: boolean;

  constructor({ follows }: { follows: boolean }) {
    super();
    this.#follows = follows;
  }

  override *parse(response: Response<{ withinFolder?: string }>): Iterable<PageItem | Request> {
    const withinFolder = response.meta.withinFolder ?? this.#startFolder(response);
    // A link may have redirected out of the folder.
    if (!isHtml(response) || !isInFolder(response.url, withinFolder)) return;
    if (this.#follows) {
      const links = response.links({ skipNofollow: "page" });
      const inside = links.filter(({ url }) => isInFolder(url, withinFolder));
      yield* response.followAll(inside, { meta: { withinFolder } });
    }
    const markdown = response.main().markdown();
    if (!markdown) this.log.warn({ url: redactUrl(response.url) }, noContent(!!this.rendering));
    yield { url: response.url, title: titleOf(response), markdown };
  }

  #startFolder(response: Response): string {
    const folder = folderOf(response.request.redirects[0] ?? response.url, response.url);
    if (!this.#follows) return folder;
    this.log.info(`Reading the pages in ${redactUrl(folder)} and below.`);
    if (response.links({ skipNofollow: "page" }).length < response.links().length) {
      this.log.warn("The page says nofollow, so its links are not followed.");
    }
    return folder;
  }
}

export function noContent(wasRendered: boolean): string {
  const hint = wasRendered ? "" : " If its scripts write it, add --render.";
  return `The page has no content to read.${hint}`;
}

export function isHtml({ body, headers }: Response): boolean {
  return formatOf(body, headers.get("content-type") ?? undefined) === "html";
}

function titleOf(response: Response): string {
  return response.css("title:not(svg *)")[0]?.text() || (response.css("h1")[0]?.text() ?? "");
}
