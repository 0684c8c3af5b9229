import { hash, randomBytes } from "node:crypto";
import { type RequestRecord, settingsFor, withoutLogin } from "@crawl/core/internal";
import { type CookieJars, cookieKeyOf } from "../../cookies/cookie-jars.js";
import type { Uses } from "../../store/run-parts.js";
import { withoutCredentials } from "../../transport/credentials.js";
import type { CookieWatcher } from "../call.js";
import { isLogin } from "../logins/passwords.js";
import { headersFor } from "../request-headers.js";
import type { WholeResponse } from "../../transport/transport.js";
import type { Cache, CacheEntry } from "./cache-folder.js";
import { type Moment, CookieSession, type SessionState } from "./sessions.js";

/** These differ from run to run, and say nothing of who asks or for what. */
const INCIDENTAL =
  /^(referer|if-none-match|if-modified-since|traceparent|(x-)?(request|correlation)-id)$/;
/** Nor does the version in our own `User-Agent`, or each upgrade would empty every cache. */
const OWN_VERSION = /(?<=^user-agent:crawl)\/[\d.]+$/;

/** One request's dealings with the cache, from the look-up until it has an answer or none. */
export interface Lookup extends CookieWatcher {
  /** The kept answer that this request would get from the site, if there is one. */
  find(notBeforeMs: number): Promise<CacheEntry | undefined>;
  /** Gives the way to take it out again. */
  keep(response: WholeResponse): Promise<() => Promise<void>>;
  end(): void;
}

type Parts = Uses<"settings" | "clock" | "job">;

/** Decides which kept answer is a request's own: by its headers, its session, and its turn. */
export class Replays {
  readonly #run = randomBytes(6).toString("hex");
  readonly #sessions = new Map<string, CookieSession>();
  /** How often each variant has been asked for, and the numbers of the look-ups that got nothing. */
  readonly #counts = new Map<string, { asked: number; unanswered: number[] }>();
  #tick = 0;
  #begun = 0;
  #underWay = 0;

  constructor(
    private readonly parts: Parts,
    private readonly cache: Cache,
    private readonly cookies: CookieJars,
  ) {
    cookies.onGiven = (key, text) => this.#sessionOf(key).give(text);
  }

  /** robots.txt is the same for everybody, however often it is asked for. */
  lookUpRobots(record: RequestRecord): Lookup {
    const [cache, place] = [this.cache, this.cache.placeOf(record)];
    return {
      find: async (notBeforeMs) => {
        const entry =
          (await cache.entries(place, "robots"))[0] ?? (await cache.inherit(place, "robots"));
        return entry && entry.storedAtMs >= notBeforeMs ? entry : undefined;
      },
      keep: (response) => this.#put(place, "robots", response, { run: "any", tick: 0 }),
      onRead() {},
      onStored() {},
      end() {},
    };
  }

  lookUp(record: RequestRecord, domain: string, jar: string | undefined): Lookup {
    const place = this.cache.placeOf(record);
    const { variant, hasCredentials } = this.#variantOf(record, domain);
    const count = this.#counts.get(place + variant) ?? { asked: 0, unanswered: [] };
    this.#counts.set(place + variant, count);
    const nth = count.unanswered.shift() ?? ++count.asked;
    const name = `${variant}-${nth}`;
    const session = jar === undefined ? undefined : this.#sessionOf(cookieKeyOf(jar, record.url));
    const hasCookies = (): boolean => !!session && !!this.cookies.header(jar!, record.url);
    const [number, hadOthersUnderWay] = [++this.#begun, this.#underWay++ > 0];
    let standing: SessionState | undefined;
    let answered: Moment | undefined;
    let isAnswered = false;

    return {
      find: async () => {
        const fits = ({ standing: then }: CacheEntry): boolean =>
          then && session
            ? session.couldGet(then, hasCookies())
            : !then?.hasCookies && !hasCookies();
        const fitting = (await this.cache.entries(place, name)).filter(fits);
        let entry = fitting.find((each) => !!each.standing?.hasCookies === hasCookies());
        entry ??= fitting[0];
        if (!entry && nth === 1 && !hasCredentials && session?.isAnonymous !== false)
          entry = await this.cache.inherit(place, variant);
        answered = entry?.answered;
        isAnswered = entry !== undefined;
        return entry;
      },
      onRead: () => void (standing = session?.standing(this.#now(), hasCookies())),
      onStored: ({ status, headers }, changedCookies) => {
        answered ??= this.#now();
        // A site may also change what a cookie stands for, and leave the cookie alone.
        const mayAct = isLogin(record) || !["GET", "HEAD"].includes(record.method ?? "GET");
        // An error is never kept, so its cookies are new on every run.
        if (status >= 400 || !(mayAct || headers["set-cookie"])) return;
        const isChange = changedCookies || (mayAct && hasCookies());
        const isAlone = !hadOthersUnderWay && number === this.#begun && this.parts.job.pending <= 1;
        const effect = isLogin(record) ? "login" : isAlone ? "likelyLogin" : "change";
        session?.noteAnswer(answered, isChange ? effect : "none");
      },
      keep: async (response) => {
        isAnswered = true;
        const remove = await this.#put(place, name, response, answered!, standing);
        return () => {
          if (isAnswered) count.unanswered.push(nth);
          isAnswered = false;
          return remove();
        };
      },
      end: () => {
        this.#underWay--;
        // A retry is the same look-up.
        if (!isAnswered) count.unanswered.push(nth);
      },
    };
  }

  #variantOf(record: RequestRecord, domain: string): { variant: string; hasCredentials: boolean } {
    const { settings } = this.parts;
    const headers = headersFor(record, settings, settingsFor(settings, domain).headers, undefined);
    const telling = Object.entries(headers).filter(([name]) => !INCIDENTAL.test(name));
    // A page that leads to itself has its turn in its depth, which a resumed job still knows.
    const round =
      record.dontFilter && record.referer === withoutLogin(record.url) ? record.depth : 0;
    const lines = telling.map((pair) => pair.join(":").replace(OWN_VERSION, ""));
    const text = JSON.stringify([lines.sort(), round]);
    return {
      variant: hash("sha256", text).slice(0, 24),
      hasCredentials: withoutCredentials(headers) !== headers,
    };
  }

  #put(
    place: string,
    name: string,
    response: WholeResponse,
    answered: Moment,
    standing?: SessionState,
  ): Promise<() => Promise<void>> {
    const storedAtMs = this.parts.clock.now();
    return this.cache.put(place, name, { response, storedAtMs, answered, standing });
  }

  #now(): Moment {
    return { run: this.#run, tick: ++this.#tick };
  }

  #sessionOf(key: string): CookieSession {
    if (!this.#sessions.has(key)) this.#sessions.set(key, new CookieSession());
    return this.#sessions.get(key)!;
  }
}
