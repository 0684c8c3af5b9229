import { hash } from "node:crypto";

/** A point in the run that fetched an answer. It names the answer in every run that replays it. */
export interface Moment {
  readonly run: string;
  readonly tick: number;
}

/** Who the crawl was to a site, when it sent a request. */
export interface SessionState {
  readonly sent: Moment;
  readonly hasCookies: boolean;
  readonly given: string;
  readonly sources: readonly string[];
  readonly after?: Moment;
}

const nameOf = ({ run, tick }: Moment): string => `${run}/${tick}`;

/**
 * Who one jar is to one site. The cookies' values cannot tell: many change with every answer, so
 * they depend on the order of the answers, and a login may leave them all as they were. What tells
 * is where they came from.
 */
export class CookieSession {
  /** A digest of the cookies that came from no answer: the spider's own, and a saved job's. */
  #given = "";
  /** The runs whose answers have changed the session. */
  readonly #sources = new Set<string>();
  /** The order in which this run met the answers that could have changed it. */
  readonly #answers = new Map<string, number>();
  /** The last answer that was a login, or that may have been one: all later requests depend on it. */
  #lastLogin: Moment | undefined;
  #hasLoggedIn = false;

  /** Nothing has been done that would make its pages one user's. */
  get isAnonymous(): boolean {
    return !this.#given && !this.#hasLoggedIn && [...this.#sources].every((run) => run === "v1");
  }

  give(cookies: string): void {
    this.#given = hash("sha256", this.#given + cookies);
  }

  noteAnswer(answer: Moment, effect: "none" | "change" | "likelyLogin" | "login"): void {
    this.#answers.set(nameOf(answer), this.#answers.size);
    if (effect === "none") return;
    this.#sources.add(answer.run);
    if (effect !== "change") this.#lastLogin = answer;
    if (effect === "login") this.#hasLoggedIn = true;
  }

  standing(sent: Moment, hasCookies: boolean): SessionState {
    const sources = [...this.#sources];
    return { sent, hasCookies, given: this.#given, sources, after: this.#lastLogin };
  }

  /** Whether an answer that was fetched in that state is one that this session could get. */
  couldGet(then: SessionState, hasCookies: boolean): boolean {
    if (!hasCookies && !then.hasCookies) return true;
    return then.given === this.#given && this.#hasSourcesOf(then) && this.#sharesLoginsWith(then);
  }

  /** Its own run's cookies may have come a little earlier or later than they have now. */
  #hasSourcesOf({ sources, sent }: SessionState): boolean {
    const mine = this.#sources;
    if (mine.size === 0) return sources.every((run) => run === sent.run);
    const isKnown = (run: string): boolean => run === sent.run || sources.includes(run);
    return sources.every((run) => mine.has(run)) && [...mine].every(isKnown);
  }

  /** Each run must have met the other's last login. */
  #sharesLoginsWith({ after, sent }: SessionState): boolean {
    const theirsAt = after ? this.#answers.get(nameOf(after)) : -1;
    const mine = this.#lastLogin;
    if (theirsAt === undefined) return false;
    if (!mine || this.#answers.get(nameOf(mine))! <= theirsAt) return true;
    const isSinceTheirs = after?.run !== mine.run || after.tick < mine.tick;
    return mine.run === sent.run && mine.tick < sent.tick && isSinceTheirs;
  }
}
