import type { Response } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { atMost } from "../../lib/at-most.js";
import { siteOf } from "../../lib/domain-key.js";
import { NOTES } from "../../store/notes.js";
import { decodeRecord, encodeRecord } from "../../store/record-codec.js";
import type { Uses } from "../../store/run-parts.js";
import { postsPassword } from "./passwords.js";
import { isLoginUrl } from "../walls/answer.js";
import { hasPasswordField, Login, startOf, titleOf } from "./login.js";

const MOST_REMEMBERED = 10_000;

/** The first password that each cookie jar has posted to a site in this pass, or else in an earlier one. */
export class KnownLogins {
  /** By site and jar. `false` where a saved job has none. */
  readonly #logins = new LRUCache<string, Login | false>(atMost(MOST_REMEMBERED));

  constructor(private readonly parts: Uses<"job" | "pass" | "commits">) {}

  /** For a request that the spider has given, from this page or as its first. */
  async note(
    request: RequestRecord,
    from?: { page: RequestRecord; response: Response },
  ): Promise<void> {
    const { page, response } = from ?? {};
    if (!postsPassword(request) || request.cookieJar === false) return;
    if (page && (page.method ?? "GET") !== "GET") return;
    const id = idOf(startOf(page ?? request), request);
    const known = await this.#find(id);
    if (known && known.stage !== "remembered") return;
    const isPlain = isLoginUrl(request.url) || (page !== undefined && isLoginUrl(page.url));
    const title = response && hasPasswordField(response) ? titleOf(response) : undefined;
    const login = new Login({ page, title, isPlain }, "given");
    this.#logins.set(id, login);
    this.#save(id, login);
  }

  /** The one that a request lives on. Without logins or a saved job, this costs nothing. */
  of(request: RequestRecord): Login | undefined | Promise<Login | undefined> {
    if (this.#logins.size === 0 && !this.parts.job.saved) return undefined;
    return request.cookieJar === false ? undefined : this.#find(idOf(request.url, request));
  }

  advance(login: Login, request: RequestRecord, response: Response): void {
    const wasRemembered = login.stage === "remembered";
    login.advance(request, response);
    if (wasRemembered && login.stage === "open") this.#save(idOf(request.url, request), login);
  }

  #find(id: string): Login | undefined | Promise<Login | undefined> {
    const known = this.#logins.get(id);
    return known === undefined && this.parts.job.saved ? this.#recall(id) : known || undefined;
  }

  async #recall(id: string): Promise<Login | undefined> {
    const note = await NOTES.loginSource.read(this.parts.job, id);
    if (!this.#logins.has(id) && !note) this.#logins.set(id, false);
    if (!this.#logins.has(id) && note) {
      const { pass, page, ...rest } = note;
      const source = { ...rest, page: page === undefined ? undefined : decodeRecord(page) };
      this.#logins.set(
        id,
        new Login(source, pass === this.parts.pass.number ? "open" : "remembered"),
      );
    }
    return this.#logins.get(id) || undefined;
  }

  #save(id: string, { source }: Login): void {
    const { job, pass, commits } = this.parts;
    if (!job.saved) return;
    const note = { ...source, page: source.page && encodeRecord(source.page), pass: pass.number };
    void commits.commit({ notes: NOTES.loginSource.write(new Map(), note, id) });
  }
}

function idOf(url: string, { cookieJar = "default" }: RequestRecord): string {
  return `${siteOf(url)} ${cookieJar}`;
}
