import { RequestError, type Response } from "@crawl/core";
import {
  headerRecordOf,
  isHtml,
  redactUrl,
  shownUrl,
  requestOf,
  type RequestRecord,
  withLoginOf,
} from "@crawl/core/internal";
import type { Boundaries } from "../fetch/boundaries.js";
import { type Call, type Download, isPublic } from "../fetch/call.js";
import { DownloadError, SkipError } from "../fetch/errors.js";
import type { Homes } from "../fetch/homes.js";
import { isSameSite, originOf } from "../lib/domain-key.js";
import type { Uses } from "../store/run-parts.js";
import { traceHome } from "../transport/credentials.js";
import { isRedirect } from "../transport/header-values.js";
import type { PageFetcher, Standing } from "./page-fetcher.js";
import { type PageAnswer, type PageRequest, RenderError } from "./renderer.js";

export interface PageParts extends Uses<"sites" | "settings" | "log"> {
  boundaries: Boundaries;
  homes: Homes;
}

/** Of a request's own headers, these are about the document and not about who asks. */
const FOR_DOCUMENT_ONLY = /^(accept$|content-|if-|range$|referer$|origin$|sec-fetch-)/;
/** Any other status from 400 to 499 is an answer that pages expect, such as "not logged in". */
const SHUT_OUT = [403, 408, 429];
/** The answers are held in our own memory until the callback is done. */
const MOST_FETCHED_MIB = 256;

/** The requests of one rendered page: what each may carry, and what its failure means for the page. */
export class PageRequests {
  /** The document that the page shows now. */
  document: Download;
  /** The first failure that the page may or may not be able to do without. */
  doubt: DownloadError | undefined;

  /** The page's request as the spider gave it, with the jar and the proxy that it was sent by. */
  readonly #source: RequestRecord;
  readonly #fetched: (Response | undefined)[] = [];
  #fetchedBytes = 0;
  #url: string;
  #isPublic: boolean;

  constructor(
    private readonly parts: PageParts,
    private readonly fetcher: PageFetcher,
    private readonly call: Call,
    document: Download,
  ) {
    const { cookieJar, proxy } = call.request;
    this.#source = { ...(call.asked ?? call.request), cookieJar, proxy };
    this.#url = this.#source.url;
    this.#isPublic = this.#source.publicOnly === true || isPublic(document);
    this.document = document;
  }

  get fetched(): Response[] {
    return this.#fetched.filter((response) => response !== undefined);
  }

  async fetch(asked: PageRequest): Promise<PageAnswer | undefined> {
    const call = this.#callFor(asked);
    const place = asked.kind === "data" ? this.#fetched.push(undefined) - 1 : undefined;
    const response = await this.#send(asked, call).catch((error) =>
      this.#judge(asked, call, error),
    );
    if (!response) return undefined;
    const { status, body } = response;
    const { "set-cookie": cookies, ...headers } = headerRecordOf(response);
    if (place !== undefined && !isRedirect(status, headers)) this.#keep(place, response);
    // Where the jar has not taken them, they are the browser's to judge.
    const isJarless = call.request.cookieJar === false;
    return { status, body, headers: isJarless ? { ...headers, "set-cookie": cookies } : headers };
  }

  #keep(place: number, response: Response): void {
    this.#fetched[place] = response;
    this.#fetchedBytes += response.body.length;
    if (this.#fetchedBytes > MOST_FETCHED_MIB * 2 ** 20)
      throw new RenderError("tooLarge", `The page fetched more than ${MOST_FETCHED_MIB} MiB.`);
  }

  async #send({ kind, method }: PageRequest, call: Call): Promise<Response> {
    if (kind === "page" && this.parts.boundaries.isOffsite(call.origin.name))
      throw new SkipError("offsite", call.request);
    const standing = this.#standingOf(kind, call);
    if (call.ofPage!.isAsset && method === "GET") return this.fetcher.fetchAsset(call, standing);

    const download = await this.fetcher.fetch(call, standing);
    const { status, url } = download.response;
    if (kind === "page" || kind === "frame") this.#isPublic ||= isPublic(download);
    if (kind === "page" && status < 300 && isHtml(download.response))
      [this.document, this.#url] = [download, url];
    return download.response;
  }

  /** Gives what the page is to see of a failure. Throws if the page cannot be right without an answer. */
  #judge({ kind, url, signal }: PageRequest, call: Call, error: unknown): Response | undefined {
    if (signal.aborted) return undefined;
    if (!(error instanceof RequestError)) throw error;
    if (kind === "page" && error instanceof SkipError) throw error;
    const verb = kind === "page" ? "went on to" : "asked for";
    const message = `The page ${verb} ${shownUrl(url)}, which failed. ${error.message}`;
    const failure = new DownloadError(error.kind, message, {
      request: requestOf(this.call.request),
      cause: error.kind === "spider" ? error.cause : error,
      isSuspect: isOutage(error),
    });
    const isContent = kind !== "asset" && kind !== "frame";
    const isNeeded = isContent && this.#isOwnSite(call) && isOutage(error);
    if (isNeeded || kind === "page" || error.kind === "spider") throw failure;

    if (isContent) this.doubt ??= failure;
    this.fetcher.warnOfRefusal(call, error);
    this.parts.log.debug({ url: redactUrl(this.#url) }, message);
    return error.kind === "status" ? error.response : undefined;
  }

  #standingOf(kind: PageRequest["kind"], call: Call): Standing {
    const isOptional = kind !== "page" && !this.#isOwnSite(call);
    const sharesLimits = call.origin.domain === this.call.origin.domain;
    const isThirdParty = isOptional && !sharesLimits && !isSameSite(call.request.url, this.#url);
    return { isOptional, isThirdParty };
  }

  /** As with links, a host that has never answered may simply not exist. */
  #isOwnSite({ request, origin: { name, domain } }: Call): boolean {
    if (name === originOf(this.#url)) return true;
    return isSameSite(request.url, this.#url) && domain.answered.has(name);
  }

  #callFor(asked: PageRequest): Call {
    const { kind, signal } = asked;
    const { purpose, isFromMiddleware } = this.call;
    const request = this.#recordFor(asked);
    const origin = this.parts.sites.origin(originOf(request.url));
    const isLedAway =
      request.homeOrigin !== undefined && origin.name !== originOf(this.#source.url);
    return {
      request,
      origin,
      purpose,
      isFromMiddleware,
      isHeldBack: () => signal.aborted,
      ofPage: {
        isAsset: kind === "script" || kind === "asset",
        isLedAway,
        signal,
        onSent: () => asked.onWire(true),
        onRelease: () => asked.onWire(false),
      },
    };
  }

  #recordFor({ kind, url, method, body, headers: given }: PageRequest): RequestRecord {
    const source = this.#source;
    const { proxy, meta, timeoutMs, maxResponseSize, handleStatuses, retry } = source;
    const { cookie, ...headers }: Record<string, string> = given;
    if (originOf(url) === originOf(source.url))
      for (const [name, value] of Object.entries(source.headers ?? {}))
        if (!FOR_DOCUMENT_ONLY.test(name)) headers[name] ??= value;

    // The jar does not know `SameSite`, so to another site go only the cookies that the browser allows.
    const usesJar = kind === "page" || (kind !== "preflight" && isSameSite(url, this.#url));
    const hasCookies = this.parts.settings.cookies && source.cookieJar !== false;
    if (cookie && hasCookies && !usesJar) headers.cookie = cookie;

    const request: RequestRecord = {
      ...{ proxy, meta, timeoutMs, maxResponseSize, handleStatuses, retry },
      url: withLoginOf(source.url, url),
      method,
      headers,
      body,
      cookieJar: usesJar ? source.cookieJar : false,
      publicOnly: this.#isPublic,
      acceptTypes: [],
    };
    traceHome(request, source);
    this.parts.homes.settle(request);
    return request;
  }
}

/** Whether the site failed to give an answer, as opposed to our rules or the request being wrong. */
function isOutage({ kind, response }: RequestError): boolean {
  if (kind === "status") return response!.status >= 500 || SHUT_OUT.includes(response!.status);
  return kind !== "skipped" && kind !== "privateAddress" && kind !== "spider";
}
