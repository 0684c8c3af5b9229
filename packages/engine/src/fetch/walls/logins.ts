import type { RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { atMost } from "../../lib/at-most.js";
import { siteOf } from "../../lib/domain-key.js";
import { NOTES, type Notes } from "../../store/notes.js";
import { decodeRecord, encodeRecord } from "../../store/record-codec.js";
import type { Uses } from "../../store/run-parts.js";
import { postsPassword } from "../login.js";
import { isLoginUrl } from "./answer.js";

const MOST_SITES = 10_000;
/** So many users logging in at once would look like an attack. */
export const MOST_USERS = 32;

/** How the spider came to log one cookie jar in. The form is not kept, since its tokens serve only once. */
export interface Login {
  readonly jar: string;
  /** The page whose callback gave the login. Without one, it was the first start request. */
  readonly page?: RequestRecord;
  /** Its URLs say that it is a login, and not some other form with a password. */
  readonly isPlain: boolean;
}

/** The first password that each cookie jar has posted to a site in this pass. */
export class Logins {
  readonly #bySite = new LRUCache<string, Login[]>(atMost(MOST_SITES));

  constructor(private readonly parts: Uses<"job" | "pass" | "commits">) {}

  /** For a request that the spider has given, from this page or as its first. */
  note(request: RequestRecord, page?: RequestRecord): Promise<void> | undefined {
    const { cookieJar: jar = "default", url } = request;
    if (!postsPassword(request) || jar === false) return undefined;
    if (page && (page.method ?? "GET") !== "GET") return undefined;
    const isPlain = isLoginUrl(url) || (page !== undefined && isLoginUrl(page.url));
    return this.#add(siteOf(page?.redirects?.[0] ?? page?.url ?? url), { jar, page, isPlain });
  }

  async of(site: string): Promise<Login[]> {
    const { job, pass } = this.parts;
    const note = this.#bySite.has(site) ? undefined : await NOTES.logins.read(job, site);
    if (note?.pass === pass.number && !this.#bySite.has(site)) {
      const logins = note.logins.map(({ page, ...rest }) => ({
        ...rest,
        page: page === undefined ? undefined : decodeRecord(page),
      }));
      this.#bySite.set(site, logins);
    }
    return this.#bySite.get(site) ?? [];
  }

  async #add(site: string, login: Login): Promise<void> {
    const { job, commits } = this.parts;
    await this.of(site);
    const known = this.#bySite.get(site) ?? [];
    if (known.length > MOST_USERS || known.some(({ jar }) => jar === login.jar)) return;
    this.#bySite.set(site, [...known, login]);
    if (job.saved) void commits.commit({ notes: this.#notesOf(site) });
  }

  #notesOf(site: string): Notes {
    const logins = this.#bySite
      .get(site)!
      .map(({ page, ...rest }) => ({ ...rest, page: page && encodeRecord(page) }));
    return NOTES.logins.write(new Map(), { pass: this.parts.pass.number, logins }, site);
  }
}
