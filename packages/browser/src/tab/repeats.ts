import { hash } from "node:crypto";
import type { PageRequest } from "@crawl/engine/plugin";

/** Pages often ask for one thing twice. The same answer a third time means a poll, and so do many that differ. */
const POLL = { sameAnswers: 3, answers: 10 };
/** After this many, a poll is slowed down, since each costs a turn under the site's limits. */
const IDLE_POLL = { sameAnswers: 5, answers: 30 };
const IDLE_POLL_GAP_MS = 1000;

/** What a request asks for. Times and random numbers in its query only serve to get past caches. */
export function subjectOf({ method, url, body }: Omit<PageRequest, "signal" | "onWire">): string {
  const plainUrl = url.replace(/(?<=[?&=])(0\.\d{6,}|1\d{12})\b/g, "");
  return `${method} ${plainUrl} ${body ? hash("sha1", body) : ""}`;
}

/** A page's requests for one subject. */
export class Repeats {
  /** A long poll is made again whenever it is answered, so its time on the wire is summed. */
  wireMs = 0;

  #answers = 0;
  #sameAnswers = 0;
  #checksum: number | undefined;
  #round = -1;
  #nextAtMs = 0;

  get isPoll(): boolean {
    return this.#hasReached(POLL);
  }

  /** Requests of one `round` were made together, and not because of each other's answers. */
  answered(checksum: number, round: number | undefined): void {
    if (round !== undefined && round <= this.#round) return;
    this.#round = round ?? this.#round;
    this.#answers++;
    this.#sameAnswers = checksum === this.#checksum ? this.#sameAnswers + 1 : 1;
    this.#checksum = checksum;
  }

  /** When one more request may go. */
  takeTurn(nowMs: number): number {
    if (!this.#hasReached(IDLE_POLL)) return nowMs;
    return (this.#nextAtMs = Math.max(this.#nextAtMs, nowMs) + IDLE_POLL_GAP_MS);
  }

  #hasReached({ sameAnswers, answers }: typeof POLL): boolean {
    return this.#sameAnswers >= sameAnswers || this.#answers >= answers;
  }
}
