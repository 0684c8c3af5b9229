import { withoutQuery } from "../../lib/domain-key.js";
import { type Answer, isSame } from "./answer.js";
import { NOTICE } from "./page-key.js";

/** Fewer in a row could well be chance. */
const FIRST_THRESHOLD = 4;
/** Each failure that waits for a test holds its response in memory. */
const MOST_FAILURES_PER_TEST = 128;

/**
 * `sure`: a page that used to work gave the answer too. `likely`: so it did, but the answer is one that
 * the end of a list gives, and a site that keeps our place could now give it for the whole list.
 */
export type Certainty = "sure" | "likely" | "untested";

/** A site that has stopped giving real answers. */
export interface Wall {
  answer: Answer;
  readonly sinceMs: number;
  readonly certainty: Certainty;
  failedProbes: number;
}

/** What one origin has been answering. It is arithmetic, with no I/O and no timer. */
export class Site {
  wall: Wall | undefined;
  /** The last that has lifted in this run. Its answers may still be on their way. */
  liftedWall: Wall | undefined;
  hasServed = false;
  last: Answer | undefined;
  /** For the message of a run that stalls. */
  lastFailure: { url: string; message: string } | undefined;
  /** What its last wall answered, in this run or an earlier one. One such answer is suspect. */
  lastWall: Answer | undefined;
  /** The answer of a wall that another crawl is behind now. One such answer is suspect too. */
  othersWall: Answer | undefined;

  /** How many URLs in a row have got the last answer, and the first of them. */
  #streak = 0;
  #urls = new Set<string>();
  #thresholds = { failure: FIRST_THRESHOLD, repeat: FIRST_THRESHOLD };

  /** How many failures one test is to serve. */
  get failuresPerTest(): number {
    return this.#thresholds.failure;
  }

  /** No test has found its failures real since it last served a page. */
  get isUntested(): boolean {
    return this.#thresholds.failure === FIRST_THRESHOLD;
  }

  /** So many URLs in a row have got the last answer that it may be a wall's. */
  get isRepeating(): boolean {
    const { last, lastWall } = this;
    if (last && lastWall && !last.failure && isSame(last, lastWall)) return true;
    if (last && this.othersWall && isSame(last, this.othersWall)) return true;
    if (last?.key === NOTICE && this.#thresholds.repeat === FIRST_THRESHOLD) return true;
    return this.#streak >= this.#thresholds[last?.failure ? "failure" : "repeat"];
  }

  /** Several URLs in a row have got one page, which the end of a single list cannot explain. */
  get repeatsPage(): boolean {
    return this.last?.type === "page" && this.#streak > 1;
  }

  /**
   * Whether the last answer, a good one, is worth a moment's wait to see if the next are the same: it
   * is the second such page, or it redirects to where nothing of its own URL is left.
   */
  mayBeginWall(url: string): boolean {
    if (this.#thresholds.repeat > FIRST_THRESHOLD) return false;
    if (this.#streak > 1 || this.last!.type !== "redirect") return this.#streak > 1;
    const [from, to] = [url, String(this.last!.key)].map((each) => URL.parse(each));
    const name = from!.pathname.split("/").findLast(Boolean);
    return name ? !to?.pathname.includes(name) : to?.host !== from!.host;
  }

  /** Whether this is where every request is being redirected, which says nothing of the rest. */
  isRedirectTarget(url: string): boolean {
    const { type, key } = this.wall?.answer ?? this.last ?? {};
    return type === "redirect" && key === withoutQuery(url) && (!!this.wall || this.#streak > 1);
  }

  note(url: string, answer: Answer): void {
    if (!this.last || !isSame(this.last, answer)) this.#endStreak();
    this.last = answer;
    if (!this.#urls.has(url) && ++this.#streak <= MOST_FAILURES_PER_TEST) this.#urls.add(url);
  }

  noteReal(answer: Answer): void {
    this.#thresholds.failure = FIRST_THRESHOLD;
    if (answer.type === "page") this.hasServed = true;
  }

  /** Such answers are real, so the next test waits for twice as many. */
  foundReal({ failure }: Answer): void {
    const { repeat, failure: failures } = this.#thresholds;
    if (failure)
      this.#thresholds.failure = Math.min(2 * failures, Math.max(failures, MOST_FAILURES_PER_TEST));
    else [this.#thresholds.repeat, this.lastWall] = [2 * repeat, undefined];
    this.#endStreak();
  }

  /** No test can tell, and waiting has not helped: its answers are real until a page comes. */
  stopSuspecting(): void {
    this.wall = this.lastWall = undefined;
    this.#thresholds.failure = Infinity;
  }

  raiseWall(answer: Answer, sinceMs: number, certainty: Certainty): void {
    this.lastWall = answer;
    this.wall = { answer, sinceMs, certainty, failedProbes: 0 };
    this.#thresholds = { failure: FIRST_THRESHOLD, repeat: FIRST_THRESHOLD };
    this.#endStreak();
  }

  liftWall(): void {
    [this.liftedWall, this.wall] = [this.wall, undefined];
  }

  #endStreak(): void {
    if (this.#streak === 0) return;
    this.#streak = 0;
    this.#urls = new Set();
  }
}
