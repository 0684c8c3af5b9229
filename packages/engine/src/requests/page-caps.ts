import { settingsFor } from "@crawl/core/internal";
import type { Context } from "../context/context.js";
import type { Domain } from "../scheduler/domain.js";
import { Allowance } from "../lib/allowance.js";

/** `maxPages`, and each domain's own cap. */
export class PageCaps {
  readonly crawl: Allowance;

  readonly #context: Context;
  readonly #byDomain = new Map<string, Allowance>();

  constructor(context: Context, crawl: Allowance) {
    this.#context = context;
    this.crawl = crawl;
  }

  /** Nothing, if the domain has no cap. */
  of({ key, tally }: Domain): Allowance | undefined {
    const { maxPages } = settingsFor(this.#context.settings, key);
    if (maxPages === Infinity) return undefined;
    let allowance = this.#byDomain.get(key);
    if (!allowance) this.#byDomain.set(key, (allowance = new Allowance(maxPages, tally.pages)));
    allowance.limit = maxPages;
    // In a shared job the tally also grows while other workers have the domain.
    allowance.used = Math.max(allowance.used, tally.pages);
    return allowance;
  }
}
