import { hash } from "node:crypto";
import type { RequestRecord } from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import { atMost } from "../lib/at-most.js";
import { NOTES } from "../store/notes.js";
import type { Uses } from "../store/run-parts.js";
import { ownHeadersOf } from "./variants.js";
import type { Visit } from "./visit.js";

const MOST_REMEMBERED = 20_000;
const FIRST_USER = "";

/** By a request's key: the tokens that it was given, each with its place in their order. */
type Places = Map<string, number>;
type Rivals = Map<string, Places> | LRUCache<string, Places>;

/**
 * Says whose token a request carries, by setting its `user`. Two users get two pages from one URL,
 * but one whose token is renewed must not begin again, and the next pass must know its pages. So a
 * user is named after the place where its token first came up, and its links keep that name.
 */
export class Users {
  /** By a token's digest. */
  readonly #users = new LRUCache<string, string>(atMost(MOST_REMEMBERED));
  readonly #ofStarts = new LRUCache<string, Places>(atMost(MOST_REMEMBERED));
  readonly #ofPages = new WeakMap<Visit, Rivals>();

  constructor(
    private readonly parts: Uses<"settings" | "pass" | "job">,
    private readonly keyOf: (request: RequestRecord) => string,
  ) {}

  /** Start requests for one URL with two tokens are two users'. */
  nameStart(request: RequestRecord): void {
    const token = this.#tokenOf(request);
    const place = token && this.#placeAmong(this.#ofStarts, request, FIRST_USER, token);
    if (place) this.#users.set(token, (request.user = String(place)));
  }

  /** Before the first login is named, the workers of a shared job must agree on which it was. */
  agreeOnLogin(request: RequestRecord, { lease }: Visit): Promise<void> | undefined {
    const { pass, job } = this.parts;
    if (!job.agreeOn || pass.firstLogin) return undefined;
    const token = this.#tokenOf(request);
    if (!token || this.#knownUser(token, lease.request) !== undefined) return undefined;
    const own = JSON.stringify({ key: lease.key, token });
    return job.agreeOn(NOTES.firstLogin.name, own).then((first) => {
      pass.firstLogin = JSON.parse(first);
    });
  }

  nameLink(request: RequestRecord, visit: Visit): void {
    const { key, request: page } = visit.lease;
    const token = this.#tokenOf(request);
    if (!token) {
      // It may be the way to a new token for the same user.
      if (page.user !== undefined) request.user = page.user;
      return;
    }
    const user = this.#knownUser(token, page) ?? this.#loginAt(key, token);

    const rivals = this.#ofPages.get(visit) ?? new Map();
    this.#ofPages.set(visit, rivals);
    const place = this.#placeAmong(rivals, request, user, token);
    // Not named after its page, or a token that is new each time would make ever more users.
    request.user = place ? `${user.split("+", 1)[0]}+${place}` : user;
    this.#users.set(token, request.user);
  }

  /** Nothing if the page that gave the token is a login. */
  #knownUser(token: string, page: RequestRecord): string | undefined {
    const pageToken = this.#tokenOf(page);
    if (pageToken === token) return page.user ?? this.#users.get(token);
    return this.#users.get(token) ?? page.user ?? (pageToken && FIRST_USER);
  }

  /** The first is saved with the pass, or a run that resumes would take the second user for it. */
  #loginAt(key: string, token: string): string {
    const first = (this.parts.pass.firstLogin ??= { key, token });
    return key === first.key || token === first.token ? FIRST_USER : key;
  }

  /** How many other tokens came before this one, for the same request of the same user. */
  #placeAmong(rivals: Rivals, request: RequestRecord, user: string, token: string): number {
    const key = this.keyOf({ ...request, user });
    const places: Places = rivals.get(key) ?? new Map();
    if (!places.has(token)) rivals.set(key, places.set(token, places.size));
    return places.get(token)!;
  }

  #tokenOf(request: RequestRecord): string | undefined {
    const tokens = request.headers && ownHeadersOf(request, this.parts.settings).tokens;
    return tokens ? hash("sha256", tokens, "base64url") : undefined;
  }
}
