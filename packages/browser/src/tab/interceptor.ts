import { HEADER_NAME } from "@crawl/core/internal";
import { type PageRequest, RenderError, type RenderJob } from "@crawl/engine/plugin";
import type { CDPSession } from "playwright-core";
import type { Fulfilment, PausedRequest } from "../chromium/protocol.js";
import type { CookieSync } from "./cookie-sync.js";
import { subjectOf } from "./repeats.js";
import type { Traffic } from "./traffic.js";

type Answer = RenderJob["document"];

/** Far more than any page needs, and an end to one that asks without end. */
const MOST_REQUESTS = 5000;
/** The crawl names itself, and the browser does not. */
const BROWSERS_OWN = /^(user-agent|sec-ch-ua.*)$/;
/** The body is whole and decoded, and nothing may send the browser off to connect or report. */
const NOT_PASSED_ON =
  /^(content-(encoding|length)|transfer-encoding|alt-svc|strict-transport-security|nel|report-to|reporting-endpoints|clear-site-data)$/;

/** An image that failed would make many pages swap its address for a placeholder's. */
const BLANK_IMAGE: Answer = {
  status: 200,
  headers: {
    "content-type": "image/gif",
    "cache-control": "no-store",
    "access-control-allow-origin": "*",
  },
  body: Buffer.from("R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==", "base64"),
};

interface Parts {
  job: RenderJob;
  mainFrameId: string;
  traffic: Traffic;
  cookies: CookieSync;
  /** Told what kind of thing was refused. */
  onRefused(what: string): undefined;
}

/** Answers every request of one page: through the job's `fetch`, or by refusing it. */
export class Interceptor {
  /** Where the page and its frames may have stored something. */
  readonly origins = new Set<string>();

  #pageUrl: string;
  #count = 0;
  #mayLeave = true;

  constructor(private readonly parts: Parts) {
    this.#pageUrl = parts.job.url;
  }

  /** From now on, the page cannot go on to another document. */
  stay(): void {
    this.#mayLeave = false;
  }

  /** Rejects if the page is to fail. */
  async answer(paused: PausedRequest, session: CDPSession): Promise<void> {
    const { requestId } = paused;
    const answer = await this.#answerTo(paused);
    // Unlike other failures, this one leaves the page standing if the request was a navigation.
    const fail = (): Promise<unknown> =>
      session.send("Fetch.failRequest", { requestId, errorReason: "Aborted" });
    const sending = answer
      ? session.send("Fetch.fulfillRequest", { requestId, ...toBrowser(answer) }).catch(fail)
      : fail();
    // The page may have given the request up meanwhile.
    await sending.catch(() => {});
  }

  async #answerTo(paused: PausedRequest): Promise<Answer | undefined> {
    const { job, mainFrameId, onRefused } = this.parts;
    const { resourceType: type, frameId } = paused;
    const { url, method, postDataEntries } = paused.request;
    if (!/^https?:/.test(url)) return undefined;
    if (type === "Document") this.origins.add(new URL(url).origin);
    if (type === "Document" && frameId === mainFrameId && this.#count === 0) {
      this.#count++;
      return job.document;
    }

    const headers = fromBrowser(paused.request.headers);
    if (isNeedless(paused, headers)) return undefined;
    if (!job.screenshot && type === "Image") return BLANK_IMAGE;
    if (!job.screenshot && ["Font", "Media", "TextTrack"].includes(type)) return undefined;
    if (method === "GET" && headers.accept === "text/event-stream")
      return onRefused("an event stream");
    if (postDataEntries?.some(({ bytes }) => bytes === undefined))
      return onRefused("an upload of a file or a stream");
    if (++this.#count > MOST_REQUESTS)
      throw new RenderError("tooLarge", `The page made more than ${MOST_REQUESTS} requests.`);

    const chunks = postDataEntries?.map(({ bytes }) => Buffer.from(bytes!, "base64"));
    const kind = kindOf(paused, headers, mainFrameId);
    if (kind === "page" && !this.#mayLeave) return undefined;
    const body = chunks && Buffer.concat(chunks);
    return this.#fetch({ kind, url, method, headers, body }, paused.networkId);
  }

  async #fetch(
    request: Omit<PageRequest, "signal" | "onWire">,
    networkId: string | undefined,
  ): Promise<Answer | undefined> {
    const { job, traffic, cookies } = this.parts;
    // A preflight has an id of its own, which the page never hears of.
    const id = request.kind === "preflight" ? undefined : networkId;
    const open = await traffic.begin(request.url, subjectOf(request), id);
    const { signal } = open.controller;
    const onWire = (isOnWire: boolean): void => traffic.setOnWire(open, isOnWire);
    let answer: Answer | undefined;
    try {
      await cookies.beforeRequest(request.headers.cookie);
      if (!signal.aborted) answer = await job.fetch({ ...request, signal, onWire });
      if (signal.aborted) return undefined;
      if (request.kind === "page") this.#pageUrl = request.url;
      await cookies.toTab(this.#pageUrl);
      return answer;
    } finally {
      traffic.end(open, answer?.body);
    }
  }
}

/** Beacons, reports, prefetches and icons: the page never sees their answers. */
function isNeedless(
  { resourceType, request }: PausedRequest,
  headers: Record<string, string>,
): boolean {
  if (["Ping", "CSPViolationReport", "Prefetch", "Manifest"].includes(resourceType)) return true;
  if (headers["sec-purpose"]) return true;
  const isIcon = headers.accept?.startsWith("image/") || request.url.endsWith("/favicon.ico");
  return resourceType === "Other" && isIcon;
}

function kindOf(
  { resourceType, frameId }: PausedRequest,
  headers: Record<string, string>,
  mainFrameId: string,
): PageRequest["kind"] {
  if (headers["access-control-request-method"]) return "preflight";
  if (resourceType === "Document") return frameId === mainFrameId ? "page" : "frame";
  if (resourceType === "XHR" || resourceType === "Fetch") return "data";
  // A worker's script is "Other".
  return resourceType === "Script" || resourceType === "Other" ? "script" : "asset";
}

function fromBrowser(headers: Record<string, string>): Record<string, string> {
  const lines = Object.entries(headers).map(([name, value]) => [
    name.toLowerCase(),
    Buffer.from(value).toString("latin1"),
  ]);
  return Object.fromEntries(lines.filter(([name]) => !BROWSERS_OWN.test(name!)));
}

function toBrowser({ status, headers, body }: Answer): Fulfilment {
  const lines = Object.entries(headers)
    .filter(([name]) => HEADER_NAME.test(name) && !NOT_PASSED_ON.test(name))
    .flatMap(([name, values = []]) => [values].flat().map((value) => `${name}: ${value}`));
  return {
    responseCode: status,
    // Without one, a status that Chromium does not know is an error.
    responsePhrase: status < 300 ? "OK" : "Other",
    binaryResponseHeaders: Buffer.from(lines.join("\0"), "latin1").toString("base64"),
    body: Buffer.from(body.buffer, body.byteOffset, body.length).toString("base64"),
  };
}
