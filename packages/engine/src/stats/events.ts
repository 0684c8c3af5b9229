import type { Spider, SpiderEvents } from "@crawl/core";
import { listenersOf } from "@crawl/core/internal";

/** Tells the spider's listeners what happens. A listener that throws spoils nothing else. */
export class Events {
  readonly #listeners: ReturnType<typeof listenersOf>;

  constructor(
    spider: Spider,
    private readonly onError: (error: unknown, name: string) => void,
  ) {
    this.#listeners = listenersOf(spider);
  }

  /** Lets a hot path skip building an event that nobody wants. */
  isHeard(name: keyof SpiderEvents): boolean {
    return Boolean(this.#listeners[name]?.length);
  }

  emit<Name extends keyof SpiderEvents>(name: Name, event: SpiderEvents[Name]): void {
    for (const listener of this.#listeners[name] ?? []) {
      try {
        const result = listener(event);
        if (result instanceof Promise) result.catch((error) => this.onError(error, name));
      } catch (error) {
        this.onError(error, name);
      }
    }
  }
}
