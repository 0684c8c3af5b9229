import { sparers } from "../../../lib/lack-of-files.js";
import { spareForSockets } from "../network/open-files.js";

interface Closable {
  destroy(): void;
}

/** How long a count of the open files is trusted. */
const RECOUNT_MS = 500;

/**
 * Keeps sockets within the limit on open files, with room left for everything else. Idle ones are given up
 * first. When all are busy, new ones wait.
 */
export class SocketBudget {
  readonly #dials = new Set<object>();
  readonly #open = new Set<Closable>();
  /** Longest idle first. An `LRUCache` wipes all its slots whenever it empties, which is often. */
  readonly #idle = new Set<Closable>();
  readonly #waiting: (() => void)[] = [];
  #most = 0;
  #countedAtMs = -Infinity;
  #isTimerSet = false;

  constructor(
    private readonly maxIdle = 512,
    private readonly countSpare: () => number = spareForSockets,
  ) {}

  /** Makes room for a dial, if there can be any. It is held until `endDial`. */
  beginDial(dial: object): boolean {
    if (performance.now() - this.#countedAtMs >= RECOUNT_MS) this.#recount();
    if (!this.#hasRoom) return false;
    this.#dials.add(dial);
    this.#trim();
    return true;
  }

  endDial(dial: object): void {
    if (this.#dials.delete(dial)) this.#wakeSoon();
  }

  /** Passes a dial's room to what it has opened, until `onClose`. */
  onOpen(dial: object, opened: Closable): void {
    this.#dials.delete(dial);
    this.#open.add(opened);
  }

  onBusy(opened: Closable): void {
    this.#idle.delete(opened);
  }

  onIdle(opened: Closable): void {
    if (this.#open.has(opened)) this.#idle.add(opened);
    this.#trim();
    this.#wakeSoon();
  }

  onClose(opened: Closable): void {
    this.#idle.delete(opened);
    if (this.#open.delete(opened)) this.#wakeSoon();
  }

  /** The system has refused a descriptor, so the last count was wrong. */
  onShortage(): void {
    this.#most = Math.min(this.#most, Math.floor(this.#open.size / 2));
    this.#countedAtMs = performance.now();
    this.#trim();
  }

  /** Calls back when it is worth trying again, in the order of asking. */
  wait(tryAgain: () => void): void {
    this.#waiting.push(tryAgain);
    if (this.#isTimerSet) return;
    this.#isTimerSet = true;
    // Nothing tells when other code closes a file. Requests that were called off leave the line here too.
    setTimeout(() => {
      this.#isTimerSet = false;
      for (const each of this.#waiting.splice(0)) each();
    }, RECOUNT_MS);
  }

  get #hasRoom(): boolean {
    return this.#dials.size + this.#open.size - this.#idle.size < this.#most;
  }

  /** One socket is allowed even out of the reserve, or the crawl could never go on. */
  #recount(): void {
    this.#most = Math.max(1, this.#open.size + this.countSpare());
    this.#countedAtMs = performance.now();
  }

  #trim(): void {
    while (this.#idle.size > this.maxIdle || this.#dials.size + this.#open.size > this.#most) {
      const [oldest] = this.#idle;
      if (!oldest) return;
      this.#idle.delete(oldest);
      this.#open.delete(oldest);
      oldest.destroy();
    }
  }

  /** Not at once, since a connection reports from within its parser. */
  #wakeSoon(): void {
    if (this.#waiting.length === 0) return;
    queueMicrotask(() => {
      for (let left = this.#waiting.length; left > 0 && this.#hasRoom; left--)
        this.#waiting.shift()!();
    });
  }
}

/** The limit on open files is the process's, so all of its crawls share this. */
export const PROCESS_SOCKETS = new SocketBudget();
sparers.add(() => PROCESS_SOCKETS.onShortage());
