import type { Response } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { atMost } from "../../lib/at-most.js";
import { siteOf } from "../../lib/domain-key.js";
import { NOTES } from "../../store/notes.js";
import { decodeRecord, encodeRecord } from "../../store/record-codec.js";
import type { Uses } from "../../store/run-parts.js";
import { accountOf, postsPassword, setsPassword } from "./passwords.js";
import { formOf, namesLogin } from "./login-page.js";
import { Login, startOf } from "./login.js";

const MOST_REMEMBERED = 10_000;

/** Each cookie jar's last login to each site, in this pass or else in an earlier one. */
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
    if (!postsPassword(request) || setsPassword(request) || request.cookieJar === false) return;
    if (page && (page.method ?? "GET") !== "GET") return;
    const id = idOf(startOf(page ?? request), request);
    const known = await this.#find(id);
    const isPlain = namesLogin(request.url) || (page !== undefined && namesLogin(page.url));
    const source = {
      page,
      form: response && formOf(response),
      account: accountOf(request),
      isPlain,
    };
    // Any other form that wants the password may do what must not be done twice.
    const isSameForm = source.form !== undefined && source.form === known?.source.form;
    if (known && known.stage !== "remembered" && !isPlain && !isSameForm) return;
    const login = new Login(source, "given");
    this.#logins.set(id, login);
    // A single sign-on takes the password on a site of its own.
    const postedTo = idOf(request.url, request);
    if (postedTo !== id) this.#logins.set(postedTo, login);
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
