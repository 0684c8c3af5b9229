import type { Pipeline, Spider } from "@crawl/core";
import { isSequence, type ItemStep, redactUrl, type Settings } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Events } from "../stats/events.js";
import type { Stats } from "../stats/stats.js";

interface Parts {
  spider: Spider;
  settings: Settings;
  stats: Stats;
  events: Events;
  log: Logger;
}

/** What is wrong with an item that does not match `itemSchema`. */
export class Invalid {
  constructor(readonly problems: string) {}
}

/** The steps between a callback and the output: `onItem`, `itemSchema`, then the pipelines. */
export class Pipelines {
  /** For each pipeline that has opened, in order, the way to close it. */
  readonly closers: (() => unknown)[] = [];

  readonly #steps: [name: string, step: ItemStep][] = [];
  #count = 0;

  constructor(private readonly parts: Parts) {
    const { spider, settings } = parts;
    if (spider.onItem) this.#steps.push(["onItem()", (item) => spider.onItem!(item)]);
    if (settings.itemSchema) this.#steps.push(["itemSchema", (item) => this.#validate(item)]);
  }

  /** Puts these after the steps so far. */
  async open(pipelines: readonly Pipeline[]): Promise<void> {
    const { spider } = this.parts;
    for (const pipeline of pipelines) {
      const name = `pipelines[${this.#count++}]`;
      const step = typeof pipeline === "function" ? pipeline : pipeline.process?.bind(pipeline);
      if (step) this.#steps.push([name, step]);
      if (typeof pipeline === "function") continue;
      await pipeline.open?.(spider);
      this.closers.push(() => pipeline.close?.(spider));
    }
  }

  /** The item to keep, or `undefined` if a step dropped it on purpose. `url` is its page's. */
  async process(item: object, url: string): Promise<object | Invalid | undefined> {
    let current = item;
    for (const [name, step] of this.#steps) {
      const next = await step(current, this.parts.spider);
      if (next === null) return this.drop(current, url, `${name} dropped it`);
      if (next instanceof Invalid) {
        this.drop(current, url, `it does not match itemSchema: ${next.problems}`, "warn");
        return next;
      }
      if (next !== undefined && (typeof next !== "object" || isSequence(next))) {
        const kind = typeof next === "object" ? "list" : typeof next;
        throw new TypeError(`${name} gave a ${kind}. Give the item, null to drop it, or nothing.`);
      }
      current = next ?? current;
    }
    return current;
  }

  drop(item: unknown, url: string, reason: string, level: "debug" | "warn" = "debug"): undefined {
    const { stats, log, events } = this.parts;
    stats.totals.itemsDropped++;
    log[level]({ url: redactUrl(url) }, `Dropped an item: ${reason}.`);
    events.emit("itemDropped", { item, reason });
  }

  async #validate(item: unknown): Promise<unknown> {
    const result = await this.parts.settings.itemSchema!["~standard"].validate(item);
    if (!result.issues) return result.value;
    const problems = result.issues.map(({ path = [], message }) => {
      const names = path.map((segment) =>
        String(typeof segment === "object" ? segment.key : segment),
      );
      return names.length > 0 ? `${names.join(".")}: ${message}` : message;
    });
    return new Invalid(problems.join("; "));
  }
}
