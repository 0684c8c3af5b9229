import { RequestError } from "@crawl/core";
import { redactUrl } from "@crawl/core/internal";
import type { Download } from "../fetch/call.js";
import { isGate, isLogin } from "../fetch/walls/answer.js";
import { isNotice, isPlainNotice } from "../fetch/walls/notice.js";
import type { Walls } from "../fetch/walls/walls.js";
import type { Uses } from "../store/run-parts.js";
import type { CallbackRun } from "./callback-run.js";
import type { Visit, VisitStep } from "./visit.js";

const NOTICE =
  "The page gave nothing, and its heading is that of a challenge, or of a notice that it is closed.";
const LOGIN =
  "The start page redirects to a login, which gave nothing. A password may be wrong, or a cookie may have expired.";

/** Pages that are shut though no wall was found: the rest of their site is open, or none of it has been. */
export class ShutPages {
  constructor(private readonly parts: Uses<"stats" | "log"> & { walls: Walls }) {}

  /** Some URLs, such as an account's, always lead to a login. So these are only counted, for the verdict. */
  readonly step: VisitStep = async (visit, next) => {
    const outcome = await next(visit);
    if (outcome.type === "redirect" && isGate(outcome.next.url)) this.#countTurnedAway(visit);
    return outcome;
  };

  /** A page that says that it is shut, and gives the spider nothing, is taken at its word. */
  lossOf(visit: Visit, download: Download, run: CallbackRun): RequestError | undefined {
    if (run.hasItems || run.hasFoundPage) return undefined;
    const { stats, log } = this.parts;
    const { response } = download;
    const message = this.#whyShut(visit, download);
    if (!message) {
      if (isNotice(response.body)) this.#countTurnedAway(visit);
      return undefined;
    }
    visit.transaction.whenKept(() => stats.evidence.closedPages++);
    log.warn({ url: redactUrl(visit.lease.request.url), kind: "blocked" }, message);
    return new RequestError("blocked", message, { request: response.request, response });
  }

  #whyShut({ lease, origin }: Visit, download: Download): string | undefined {
    const { depth, url, redirects } = lease.request;
    const { status, body } = download.response;
    if (status >= 300) return undefined;
    if (isPlainNotice(body)) return NOTICE;
    if (depth) return undefined;
    if (redirects && isLogin(url) && !isLogin(redirects[0]!)) return LOGIN;
    return this.parts.walls.of(origin).isUntestedNotice(download) ? NOTICE : undefined;
  }

  #countTurnedAway({ transaction }: Visit): void {
    transaction.whenKept(() => this.parts.stats.evidence.turnedAway++);
  }
}
