/* oxlint-disable typescript/no-unsafe-declaration-merging -- every merged member is optional */
import { boolean, reject } from "../checks/check.js";
import { LINK_OPTIONS, type LinkOptions } from "../links/extract.js";
import { compileUrlFilter } from "../links/url-filter.js";
import { redactUrl } from "../checks/redact.js";
import type { RequestOptions } from "../request/request-options.js";
import type { Handler } from "../request/request-record.js";
import type { Request, Yields } from "../request/request.js";
import { Response } from "../response/response.js";
import { SetupError } from "../setup-error.js";
import { callHandler } from "../spider/handlers.js";
import { resultsOf } from "../spider/results.js";
import { checkFields, runtimeOf, Spider } from "../spider/spider.js";
import { checkSpelling, compileRules, type RuleRequestOptions } from "./rule-list.js";

/** Which links to take from each page, and what to do with the pages that they lead to. */
export interface Rule extends LinkOptions, RuleRequestOptions {
  /** Apply the rules to those pages too. Default: only if there is no `callback` or `saveTo`. */
  follow?: boolean;
  /** Gives the request to make instead, or nothing to drop the link. */
  processRequest?(request: Request, response: Response): Request | null | undefined;
}

interface CompiledRule {
  links: LinkOptions;
  request: RequestOptions;
  callback: Handler | undefined;
  processRequest: Rule["processRequest"];
}

export interface CrawlSpider<Item = any> {
  /** Each link goes to the first rule that takes it. */
  rules?: readonly Rule[];
  /** Gets the start pages. Default: the callback of the first rule that their URL matches. */
  parseStartUrl?(response: Response): Yields<Item>;
}

/** A spider that follows links by `rules`. */
export class CrawlSpider<Item = any> extends Spider<Item> {
  #compiled: { from: unknown; rules: CompiledRule[] } | undefined;
  #hasToldOfNofollow = false;

  constructor(args?: Record<string, string>) {
    super(args);
    checkParseIsOurs(this);
  }

  [checkFields](): void {
    checkParseIsOurs(this);
    this.#compiledRules();
  }

  /** Applies the rules to a start page. Do not override it: write `parseStartUrl`. */
  override parse(response: Response): Yields<Item> {
    const callback = this.parseStartUrl ?? this.#callbackByUrl(response);
    return callback ? this.#parseAndFollow(callback, response) : this.followRules(response);
  }

  /** The requests that the rules make of a page. It also serves as a callback. */
  followRules(response: Response): Request[] {
    const taken = new Set<string>();
    return this.#compiledRules().flatMap(({ links, request, processRequest }) => {
      const found = response.links(links);
      if (found.length === 0 && taken.size === 0) this.#tellOfNofollow(response, links);
      const fresh = found.filter(({ url }) => !taken.has(url));
      for (const { url } of fresh) taken.add(url);
      const requests = response.followAll(fresh, request);
      if (!processRequest) return requests;
      return requests.flatMap((each) => processRequest.call(this, each, response) ?? []);
    });
  }

  /** Once, since a crawl that ends at such a page would otherwise give no reason. */
  #tellOfNofollow(response: Response, links: LinkOptions): void {
    if (this.#hasToldOfNofollow || links.skipNofollow !== "page") return;
    if (response.links({ ...links, skipNofollow: false }).length === 0) return;
    this.#hasToldOfNofollow = true;
    runtimeOf(this)?.log.info(
      { url: redactUrl(response.url) },
      "A page says nofollow, so the rules take no links from it. A rule with skipNofollow: false would.",
    );
  }

  /** The callback of a rule that both parses and follows. The request's label names the parser. */
  protected parseAndFollow(response: Response): Yields<Item> {
    return this.#parseAndFollow(response.request.label!, response);
  }

  async *#parseAndFollow(callback: Handler, response: Response): AsyncGenerator<any> {
    try {
      yield* await resultsOf(callHandler(this, callback, response));
    } catch (error) {
      // A fault on one page must not cut off all the pages behind it.
      yield* this.followRules(response);
      throw error;
    }
    yield* this.followRules(response);
  }

  /** Links to a start page are dropped as duplicates, so its rule must be found by its URL. */
  #callbackByUrl({ url }: Response): Handler | undefined {
    return this.#compiledRules().find(({ links }) => {
      const { restrictCss, restrictXpath, restrictText, tags, attrs } = links;
      const isByUrl = !(restrictCss || restrictXpath || restrictText || tags || attrs);
      return isByUrl && compileUrlFilter(links)(url);
    })?.callback;
  }

  #compiledRules(): CompiledRule[] {
    const { rules = [] } = this;
    if (this.#compiled?.from !== rules) {
      checkSpelling(this, ["rules", "parseStartUrl"]);
      const ownOptions = [...LINK_OPTIONS, "follow", "processRequest"];
      const compiled = compileRules(this, { field: "rules", rules, ownOptions }, (rule, request) =>
        this.#compile(rule, request),
      );
      this.#compiled = { from: rules, rules: compiled };
    }
    return this.#compiled.rules;
  }

  #compile(rule: Rule, request: RequestOptions): CompiledRule {
    const { callback, saveTo } = request;
    const { follow = !callback && !saveTo, processRequest } = rule;
    boolean(follow, "follow");
    if (!follow && !callback && !saveTo)
      throw new TypeError("It does nothing. Give it a callback, or let it follow.");
    if (callback === "parse")
      throw new TypeError("parse() applies the rules. Name another method.");
    if (processRequest !== undefined && typeof processRequest !== "function") {
      reject("processRequest", "a function", processRequest);
    }
    const links = Object.fromEntries(
      Object.entries(rule).filter(([name]) => LINK_OPTIONS.includes(name)),
    );
    links.skipNofollow ??= "page";
    if (saveTo) links.denyExtensions ??= [];
    // Trying the rule on an empty page reports a bad pattern or selector before the crawl begins.
    new Response("http://rule.invalid/", { body: "<html>" }).links(links);
    return {
      links,
      callback,
      processRequest,
      request: { ...request, ...(follow && this.#following(callback)) },
    };
  }

  #following(callback: Handler | undefined): RequestOptions {
    if (callback === undefined) return { callback: "followRules" };
    if (typeof callback === "string") return { callback: "parseAndFollow", label: callback };
    return { callback: (response) => this.#parseAndFollow(callback, response) };
  }
}

function checkParseIsOurs(spider: CrawlSpider): void {
  if (spider.parse === CrawlSpider.prototype.parse) return;
  throw new SetupError(
    "A CrawlSpider applies its rules in parse(), so yours would turn them off. Rename it: " +
      "to parseStartUrl for the start pages, or to any other name for a rule's callback.",
  );
}
