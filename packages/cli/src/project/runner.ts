import { MessageChannel } from "node:worker_threads";
import type { RunOptions } from "@crawl/core";
import {
  type Figures,
  Hub,
  type Log,
  type ProjectMetrics,
  serveOver,
} from "@crawl/engine/internal";
import type { SpiderFlags } from "../flags/spider-flags.js";
import type { Interrupts } from "../lifecycle/interrupts.js";
import type { FoundSpider } from "../loader/find-spiders.js";
import { hasLiveView } from "../progress/show-progress.js";
import { itemStream } from "../terminal/item-stream.js";
import { counted, formatCount } from "../terminal/units.js";
import type { SpiderTask } from "./messages.js";
import { notBegun, type Outcome } from "./outcome.js";
import { RunningSpider } from "./running-spider.js";
import type { Turns } from "./turns.js";

interface Parts {
  flags: SpiderFlags;
  options: RunOptions;
  interrupts: Interrupts;
  log: Log["logger"];
  turns: Turns | undefined;
  metrics: ProjectMetrics | undefined;
}

/** A thread's start takes far more processor and memory than its crawl, and would slow those that run. */
const MOST_STARTING = 4;
/** One that takes longer is waiting for something else. */
const LONGEST_START_MS = 10_000;

/** Runs spiders, each in a thread of its own, a number of them at a time. */
export class Runner {
  readonly running = new Set<RunningSpider>();
  /** In the order in which the spiders ended. */
  readonly outcomes: Outcome[] = [];
  readonly #starting = new Set<Promise<unknown>>();
  readonly #hub = new Hub();
  readonly #items = itemStream();

  constructor(private readonly parts: Parts) {
    const { signal, timeUp } = parts.interrupts;
    signal.addEventListener("abort", () => this.running.forEach((spider) => spider.stop()));
    timeUp.addEventListener("abort", () => this.running.forEach((spider) => spider.hurry()));
  }

  async runAll(spiders: readonly FoundSpider[], parallel: number): Promise<void> {
    const { turns, interrupts } = this.parts;
    const waiting = (turns?.inOrder(spiders) ?? spiders).values();
    const takeTurns = async (): Promise<void> => {
      for (const spider of waiting) {
        while (this.#starting.size >= MOST_STARTING) await Promise.race(this.#starting);
        if (interrupts.signal.aborted) this.outcomes.push(notBegun(spider.name));
        else await this.#run(spider);
      }
    };
    await Promise.all(spiders.slice(0, parallel).map(takeTurns));
    if (!this.outcomes.some(({ wasCutShort }) => wasCutShort))
      turns?.clear(spiders.map(({ name }) => name));
  }

  record(outcome: Outcome, figures?: Figures): void {
    this.outcomes.push(outcome);
    this.parts.metrics?.onEnd(outcome.name, outcome.exitCode, figures);
    this.#logEnd(outcome);
  }

  async #run(found: FoundSpider): Promise<void> {
    const { turns, metrics, log } = this.parts;
    const spider = new RunningSpider(this.#taskFor(found), this.#items, log);
    this.running.add(spider);
    const start = spider
      .untilOpen(LONGEST_START_MS)
      .then((): unknown => this.#starting.delete(start));
    this.#starting.add(start);
    metrics?.onBegin(found.name, () => spider.scrape());
    const outcome = await spider.ended;
    this.running.delete(spider);
    // Without totals, its folder may not be a job's.
    if (outcome.totals && !outcome.wasCutShort) turns?.note(found.name);
    this.record(outcome, spider.figures);
  }

  #taskFor(spider: FoundSpider): SpiderTask {
    const { flags, options, turns, metrics } = this.parts;
    const recrawl = options.recrawl && !turns?.isTaken(spider.name);
    const { port1: ours, port2: hub } = new MessageChannel();
    serveOver(ours, this.#hub.join());
    return {
      kind: "spider",
      spider,
      flags,
      options: { ...options, recrawl, metrics: undefined },
      progress: hasLiveView(options) ? "snapshots" : process.stderr.isTTY ? "words" : "fields",
      hasMetrics: metrics !== undefined,
      hub,
    };
  }

  /** The table may be hours away. */
  #logEnd({ name, verdict, totals, problems }: Outcome): void {
    const { log } = this.parts;
    const counts = totals && `, ${counted(totals.items, "item")}, ${formatCount(totals.lost)} lost`;
    const cause = problems.slice(0, 1).map((problem) => problem.split("\n", 1)[0]);
    const message = [`Ended: ${verdict}${counts ?? ""}.`, ...cause].join(" ");
    log[problems.length > 0 ? "error" : "info"]({ spider: name }, message);
  }
}
