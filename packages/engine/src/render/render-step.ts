import { type RenderOptions, Response, SetupError } from "@crawl/core";
import {
  callHandler,
  headerRecordOf,
  isHtml,
  MarkupTooLargeError,
  messageOf,
  requestOf,
  withoutLogin,
} from "@crawl/core/internal";
import type { Call, Download, Fetch, FetchStep } from "../fetch/call.js";
import { jarOf } from "../fetch/cookies.js";
import { DownloadError, spiderError } from "../fetch/errors.js";
import type { UserMiddleware } from "../fetch/middleware.js";
import { redirectOf } from "../fetch/outcome.js";
import { Stopped } from "../lib/ending.js";
import type { Uses } from "../store/run-parts.js";
import { OpenPages } from "./open-pages.js";
import { pageCookies } from "./page-cookies.js";
import { type FetcherParts, PageFetcher } from "./page-fetcher.js";
import { type PageParts, PageRequests } from "./page-requests.js";
import { type PageAnswer, type Renderer, RenderError, type RenderJob } from "./renderer.js";
import { isShell, sampleForShells } from "./shells.js";

interface Parts extends PageParts, FetcherParts, Uses<"spider" | "ending" | "cookies"> {
  renderer: Renderer;
  middleware: UserMiddleware;
}

/** A browser that dies costs the open pages no attempt, unless it keeps dying under one of them. */
const MOST_FREE_DEATHS = 2;

/**
 * The step that renders. A document comes as any other does, and then goes to the browser, whose
 * own requests go down `fetch`. The steps above see only the finished page.
 */
export function renderStep(parts: Parts): (fetch: Fetch) => FetchStep {
  return (fetch) => {
    const rendering = new Rendering(parts, new PageFetcher(parts, fetch));
    return (call, next) => next(call).then((served) => rendering.ifAsked(call, served));
  };
}

class Rendering {
  readonly #openPages: OpenPages;

  constructor(
    private readonly parts: Parts,
    private readonly fetcher: PageFetcher,
  ) {
    this.#openPages = new OpenPages(parts);
  }

  ifAsked(call: Call, served: Download): Download | Promise<Download> {
    if (call.request.saveTo) return served;
    const { settings, stats } = this.parts;
    const isQueued = call.turn !== undefined || call.purpose === "probe";
    const asked = call.request.render ?? (isQueued && settings.rendering);
    if (asked) return this.#ifNeeded(call, served, asked === true ? {} : asked);
    if (call.turn && !settings.rendering) sampleForShells(stats, served.response);
    return served;
  }

  async #ifNeeded(call: Call, served: Download, options: RenderOptions): Promise<Download> {
    try {
      if (!this.#isPage(call, served) || matches(served.response, options.unless)) return served;
      const rendering = this.#openPages.whenFree(call.origin, () =>
        this.#renderDespiteDeaths(call, served, options),
      );
      return await this.parts.ending.unlessStopped(rendering);
    } catch (error) {
      throw this.#failureOf(call, error);
    }
  }

  /** Whether it is HTML that a callback would be given. */
  #isPage({ request }: Call, served: Download): boolean {
    const { handleStatuses, maxRedirects } = this.parts.settings;
    const { response, refusal } = served;
    const { status } = response;
    const isHandled = status >= 400 && (request.handleStatuses ?? handleStatuses).includes(status);
    if (refusal || (status >= 300 && !isHandled) || response.body.length === 0) return false;
    if (forbidsScripts(response)) return false;
    return isHtml(response) && redirectOf(request, served, maxRedirects)?.type !== "redirect";
  }

  async #renderDespiteDeaths(
    call: Call,
    served: Download,
    options: RenderOptions,
  ): Promise<Download> {
    for (let deaths = 0; ; deaths++) {
      try {
        return await this.#render(call, served, options);
      } catch (error) {
        const hasDied = error instanceof RenderError && error.recovery === "resend";
        if (!hasDied || deaths >= MOST_FREE_DEATHS) throw error;
      }
    }
  }

  async #render(call: Call, served: Download, options: RenderOptions): Promise<Download> {
    const { renderer, settings, spider } = this.parts;
    const requests = new PageRequests(this.parts, this.fetcher, call, served);
    const job = this.#jobFor(call, served, options, requests);
    const { url, html, screenshot } = await renderer.render(job).catch((error) => {
      // A request that failed says more than the time-out that followed from it.
      const isMissing = error instanceof RenderError && error.recovery === "never";
      if (isMissing && requests.doubt) error.message += ` ${requests.doubt.message}`;
      throw error;
    });

    const { document, fetched, doubt } = requests;
    const response = new Response(url === job.url ? served.response.url : url, {
      status: document.response.status,
      headers: headerRecordOf(document.response),
      body: html,
      request: served.response.request,
      fetched,
      screenshot,
    });
    if (response.body.length > (call.request.maxResponseSize ?? settings.maxResponseSize))
      throw new RenderError("tooLarge", "The rendered page is larger than maxResponseSize.");
    if (doubt && !options.waitFor && isShell(response)) throw doubt;
    const isBlocked = await this.#spiderCode("isBlocked()", call, () =>
      spider.isBlocked?.(response),
    );
    const refusal = isBlocked ? "blocked" : undefined;
    return { ...served, wire: document.wire, response, refusal, isRendered: true };
  }

  #jobFor(call: Call, served: Download, options: RenderOptions, requests: PageRequests): RenderJob {
    const { settings, spider, cookies } = this.parts;
    const { request, asked = request } = call;
    const { waitFor, scroll, screenshot, act } = options;
    // The page must not learn what a middleware has added to its address.
    const url = withoutLogin(asked.url);
    const jar = jarOf(request, settings);
    return {
      url,
      document: documentOf(served.response),
      waitFor,
      scroll,
      screenshot,
      act: act
        ? (page) => this.#spiderCode("render.act", call, () => callHandler(spider, act, page))
        : undefined,
      timeoutMs: request.timeoutMs ?? settings.timeoutMs,
      identity: JSON.stringify([jar, request.proxy]),
      cookies: pageCookies(cookies, jar),
      fetch: (own) => requests.fetch(own),
      isShell: (body) => isShell(new Response(url, { body })),
    };
  }

  async #spiderCode<Result>(name: string, call: Call, code: () => Result): Promise<Result> {
    try {
      return await this.parts.middleware.outside(code);
    } catch (cause) {
      if (cause instanceof Stopped) throw cause;
      const { kind, message, request } = spiderError(name, cause, requestOf(call.request));
      throw new DownloadError(kind, message, { request, cause });
    }
  }

  #failureOf({ request }: Call, error: unknown): unknown {
    // With no browser, no page can be rendered: the crawl ends, and the request stays pending.
    if (error instanceof SetupError) {
      this.parts.ending.fail(error);
      return new Stopped();
    }
    if (!(error instanceof RenderError)) return error;
    const { kind, message, recovery } = error;
    const isRetryable = recovery !== "never";
    const isSuspect = kind === "timeout" && !isRetryable;
    const details = { request: requestOf(request), wasSent: true, isRetryable, isSuspect };
    return new DownloadError(kind, message, details);
  }
}

function matches(response: Response, unless: string | undefined): boolean {
  try {
    return unless !== undefined && response.css(unless).length > 0;
  } catch (error) {
    if (error instanceof MarkupTooLargeError) throw new RenderError("tooLarge", error.message);
    throw new RenderError("render", `render.unless cannot be used. ${messageOf(error)}`);
  }
}

/** Its scripts could not run, nor could those that tell when it has settled. */
function forbidsScripts({ headers }: Response): boolean {
  return /(^|[;,])\s*sandbox\b(?![^;,]*allow-scripts)/i.test(
    headers.get("content-security-policy") ?? "",
  );
}

/** The browser must read it as we do, and not set its cookies a second time. */
function documentOf(response: Response): PageAnswer {
  const { status, body, encoding } = response;
  const {
    "set-cookie": _cookies,
    "content-disposition": _name,
    ...rest
  } = headerRecordOf(response);
  const type = /xhtml/i.test(String(rest["content-type"])) ? "application/xhtml+xml" : "text/html";
  return { status, body, headers: { ...rest, "content-type": `${type}; charset=${encoding}` } };
}
