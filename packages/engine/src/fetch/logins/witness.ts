import { RequestError } from "@crawl/core";
import type { RequestRecord } from "@crawl/core/internal";
import type { Download } from "../call.js";
import { isPage, type Login } from "./login.js";

/** One for each kind of page, so that a site's public lists do not hide its private items. */
const MOST_CANDIDATES = 4;

export type Ask = (request: RequestRecord) => Promise<Download>;

/** A page that only members get. It tells a session that has ended from a page that asks for the login of everybody. */
export class Witness {
  #known: RequestRecord | undefined;
  readonly #candidates = new Map<string, RequestRecord>();

  constructor(private readonly login: Login) {}

  get isKnown(): boolean {
    return this.#known !== undefined;
  }

  /** A page that a member has got. */
  consider(request: RequestRecord): void {
    if (this.#known || !mayBeAskedFor(request)) return;
    const kind = new URL(request.url).pathname.split("/", 2)[1]! + String(request.callback);
    this.#candidates.delete(kind);
    this.#candidates.set(kind, request);
    if (this.#candidates.size > MOST_CANDIDATES)
      this.#candidates.delete(this.#candidates.keys().next().value!);
  }

  /** A page that a login has opened. */
  adopt(request: RequestRecord): void {
    if (mayBeAskedFor(request)) this.#known = request;
  }

  forget(): void {
    this.#known = undefined;
  }

  /** Whether the session is alive. Nothing, if no page can tell. */
  async testify(ask: Ask): Promise<boolean | undefined> {
    this.#known ??= await this.#find(ask);
    const isOpen = this.#known && (await this.#isOpen(this.#known, ask));
    if (isOpen === undefined) this.forget();
    return isOpen;
  }

  async #find(ask: Ask): Promise<RequestRecord | undefined> {
    for (const [kind, request] of [...this.#candidates].reverse()) {
      this.#candidates.delete(kind);
      if ((await this.#isOpen({ ...request, cookieJar: false }, ask)) === false) return request;
    }
    return undefined;
  }

  async #isOpen(request: RequestRecord, ask: Ask): Promise<boolean | undefined> {
    try {
      const { response } = await ask(request);
      return this.login.isAskedFor(request, response) ? false : isPage(response) || undefined;
    } catch (error) {
      if (error instanceof RequestError) return undefined;
      throw error;
    }
  }
}

function mayBeAskedFor({ method = "GET", saveTo, dontFilter, retry }: RequestRecord): boolean {
  return method === "GET" && !saveTo && !dontFilter && retry !== false;
}
