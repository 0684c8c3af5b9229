import { RequestError } from "@crawl/core";
import { redactUrl } from "@crawl/core/internal";
import type { Download } from "../fetch/call.js";
import { postsPassword } from "../fetch/logins/passwords.js";
import { hasPasswordField } from "../fetch/logins/login-page.js";
import { isGate, isLoginUrl } from "../fetch/walls/answer.js";
import { isNotice, isPlainNotice } from "../fetch/walls/notice.js";
import type { Walls } from "../fetch/walls/walls.js";
import { NOTES } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import { linkedKeyOf } from "./duplicates.js";
import type { Visit, VisitStep } from "./visit.js";

const NOTICE =
  "The page gave nothing, and its heading is that of a challenge, or of a notice that it is closed.";
const LOGIN =
  "The start page redirects to a login, which gave nothing. A password may be wrong, or a cookie may have expired.";
const REFUSED =
  "The login was answered with its form, which gave nothing. The password may be wrong.";

type Parts = Uses<"spider" | "settings" | "job" | "pass" | "stats" | "log"> & { walls: Walls };

/** Pages that are shut though no wall was found: the rest of their site is open, or none of it has been. */
export class ShutPages {
  constructor(private readonly parts: Parts) {}

  /** A redirect to a login may yet lead back. So it is only counted, and the verdict sees if items went missing. */
  readonly step: VisitStep = async (visit, next) => {
    const outcome = await next(visit);
    if (outcome.type === "redirect" && isGate(outcome.next.url)) await this.#noteTurnedAway(visit);
    return outcome;
  };

  /** Its callback gave an item or a new link. A login's own links do not show that the page behind it works. */
  noteWorking(visit: Visit): void {
    const { job, pass } = this.parts;
    const { url, redirects } = visit.lease.request;
    if (!job.saved || (redirects && isGate(url))) return;
    visit.transaction.addNotes((notes) =>
      NOTES.gave.write(notes, pass.number, linkedKeyOf(visit.lease, this.parts)),
    );
  }

  async usedToWork(visit: Visit): Promise<boolean> {
    const { job, pass } = this.parts;
    return (
      pass.number > 1 &&
      (await NOTES.gave.read(job, linkedKeyOf(visit.lease, this.parts))) !== undefined
    );
  }

  /** A page that says that it is shut, and gives the spider nothing, is taken at its word. */
  async lossOf(visit: Visit, download: Download): Promise<RequestError | undefined> {
    const { stats, log } = this.parts;
    const { response } = download;
    const message = this.#whyShut(visit, download);
    if (!message) {
      if (isNotice(response.body)) await this.#noteTurnedAway(visit);
      return undefined;
    }
    log.warn({ url: redactUrl(visit.lease.request.url), kind: "blocked" }, message);
    // A list of start URLs may well name an account's page.
    if (message === LOGIN && stats.evidence.starts > 1) return undefined;
    visit.transaction.whenKept(() => stats.evidence.closedPages++);
    return new RequestError("blocked", message, { request: response.request, response });
  }

  #whyShut({ lease, origin }: Visit, download: Download): string | undefined {
    const { request } = lease;
    const { depth, url, redirects } = request;
    const { status, body } = download.response;
    if (status >= 300) return undefined;
    if (isPlainNotice(body)) return NOTICE;
    const isAfterLogin = postsPassword(request) || (request.unfilteredChain && isLoginUrl(url));
    if (isAfterLogin && hasPasswordField(download.response)) return REFUSED;
    if (depth) return undefined;
    if (redirects && isLoginUrl(url) && !isLoginUrl(redirects[0]!)) return LOGIN;
    return this.parts.walls.of(origin).isUntestedNotice(download) ? NOTICE : undefined;
  }

  /** Only for a link that has given something. Others, such as "Reply", have always led to the login. */
  async #noteTurnedAway(visit: Visit): Promise<void> {
    const { stats, log } = this.parts;
    if (!(await this.usedToWork(visit))) return;
    const url = redactUrl(visit.lease.request.url);
    log.info({ url }, "A page that used to work leads to a login or a closed sign.");
    visit.transaction.whenKept(() => stats.evidence.turnedAway++);
  }
}
