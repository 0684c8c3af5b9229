import type { Crawl } from "@crawl/engine/internal";

/**
 * Stands in for `process.exit()`, which would end the thread in the middle of its outputs. It must
 * be made before the user's code is loaded, since that may keep the function itself.
 */
export class ExitTrap {
  readonly endThread = process.exit.bind(process);
  /** Until there is one, nothing is open, and the thread may just end. */
  crawl: Crawl | undefined;

  constructor() {
    process.exit = (code) => this.#onExit(code ?? 0);
  }

  /** Throws, since the code after an exit must not run. */
  #onExit(code: number | string): never {
    if (!this.crawl) return this.endThread(code);
    const { ending } = this.crawl.context;
    const error = new Error(`It called process.exit(${code}). To end a crawl, use this.stop().`);
    ending.fail(error);
    // The engine's own reason leaves a callback's request pending, where an error would fail it.
    throw ending.isClosed ? error : ending.signal.reason;
  }
}
