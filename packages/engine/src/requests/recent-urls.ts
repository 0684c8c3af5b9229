const PER_GENERATION = 20_000;
const LONGEST_URL = 512;

/** The URLs queued lately. Most links on a page are among them, and need no hashing or look-up. */
export class RecentUrls {
  #young = new Set<string>();
  #old = new Set<string>();

  has(url: string): boolean {
    if (this.#young.has(url)) return true;
    if (!this.#old.has(url)) return false;
    this.add(url);
    return true;
  }

  add(url: string): void {
    if (url.length > LONGEST_URL) return;
    if (this.#young.size >= PER_GENERATION) [this.#old, this.#young] = [this.#young, new Set()];
    this.#young.add(url);
  }
}
