import { hash } from "node:crypto";

/** A point in the run that fetched an answer. It names the answer in every run that replays it. */
export interface Moment {
  readonly run: string;
  readonly tick: number;
}

/** Who the crawl was to a site, when it sent a request. */
export interface Standing {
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
export class Session {
  /** A digest of the cookies that came from no answer: the spider's own, and a saved job's. */
  #given = "";
  /** The runs whose answers have changed the session. */
  readonly #sources = new Set<string>();
  /** The order in which this run met the answers that could have changed it. */
  readonly #heard = new Map<string, number>();
  /** The last change that all later requests depend on, as they do on a login. */
  #turningPoint: Moment | undefined;
  #hasLoggedIn = false;

  /** Nothing has been done that would make its pages one user's. */
  get isAnonymous(): boolean {
    return !this.#given && !this.#hasLoggedIn && [...this.#sources].every((run) => run === "v1");
  }

  give(cookies: string): void {
    this.#given = hash("sha256", this.#given + cookies);
  }

  hear(answer: Moment, effect: "none" | "change" | "turn" | "login"): void {
    this.#heard.set(nameOf(answer), this.#heard.size);
    if (effect === "none") return;
    this.#sources.add(answer.run);
    if (effect !== "change") this.#turningPoint = answer;
    if (effect === "login") this.#hasLoggedIn = true;
  }

  standing(sent: Moment, hasCookies: boolean): Standing {
    const sources = [...this.#sources];
    return { sent, hasCookies, given: this.#given, sources, after: this.#turningPoint };
  }

  /** Whether an answer that was fetched with that standing is one that this session could get. */
  couldGet(then: Standing, hasCookies: boolean): boolean {
    if (!hasCookies && !then.hasCookies) return true;
    return then.given === this.#given && this.#hasSourcesOf(then) && this.#isAtPointOf(then);
  }

  /** Its own run's cookies may have come a little earlier or later than they have now. */
  #hasSourcesOf({ sources, sent }: Standing): boolean {
    const mine = this.#sources;
    if (mine.size === 0) return sources.every((run) => run === sent.run);
    const isKnown = (run: string): boolean => run === sent.run || sources.includes(run);
    return sources.every((run) => mine.has(run)) && [...mine].every(isKnown);
  }

  /** Each run must have met the other's last turning point. */
  #isAtPointOf({ after, sent }: Standing): boolean {
    const theirsAt = after ? this.#heard.get(nameOf(after)) : -1;
    const mine = this.#turningPoint;
    if (theirsAt === undefined) return false;
    if (!mine || this.#heard.get(nameOf(mine))! <= theirsAt) return true;
    const isSinceTheirs = after?.run !== mine.run || after.tick < mine.tick;
    return mine.run === sent.run && mine.tick < sent.tick && isSinceTheirs;
  }
}
