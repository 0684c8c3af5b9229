import { parseDocument, parseFragment, type Resolve, type Selector } from "@crawl/html";
import { checkOptionNames, reject } from "../checks/check.js";
import { baseOf } from "../links/base.js";
import { browserHref } from "../links/browser-href.js";
import { withoutLogin } from "../request/login.js";

/** What `select()` takes after the markup. */
export interface SelectOptions {
  /** Read it as a whole document. Default: as a fragment of HTML, in which a lone `<tr>` survives. */
  type?: "html" | "xml";
  /** What `markdown()` resolves links against. Default: they stay as they are written. */
  url?: string | URL;
}

/** A selector for markup in a string, such as HTML that came inside JSON. */
export function select(markup: string, options: SelectOptions = {}): Selector {
  if (typeof markup !== "string") reject("The markup for select()", "a string", markup);
  checkOptionNames(options, ["type", "url"], "select()");
  const { type, url } = options;
  if (type !== undefined && type !== "html" && type !== "xml") {
    reject("The type for select()", '"html" or "xml" (leave it out for a fragment)', type);
  }
  if (url !== undefined && !URL.canParse(String(url))) {
    reject("The url for select()", "an absolute URL", url);
  }

  const resolve = url === undefined ? undefined : resolver(String(url), () => root);
  const text = markup.replace(/^\ufeff/, "");
  const root: Selector = type
    ? parseDocument(
        { body: Buffer.from(text), encoding: "utf-8", xml: type === "xml", text: () => text },
        resolve,
      )
    : parseFragment(text, resolve);
  return root;
}

function resolver(url: string, root: () => Selector): Resolve {
  let base: string | undefined;
  return (href) => {
    base ??= baseOf(withoutLogin(url), root().css("base::attr(href)").get()).url;
    const resolved = URL.parse(href, base);
    return resolved ? browserHref(resolved) : undefined;
  };
}
