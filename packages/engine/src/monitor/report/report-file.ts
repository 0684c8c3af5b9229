import { writeFile } from "node:fs/promises";
import type { CrawlView } from "../crawl-view.js";
import { replaceFile } from "../../items/files/replace-file.js";
import { isFileOrMissing } from "../../items/files/writable.js";
import { writingTo } from "../../items/files/write-error.js";
import { every } from "../../lib/clock.js";
import { Monitor } from "../monitor.js";
import { FailureCauses } from "./failure-causes.js";
import { reportPage } from "./page.js";
import { Traffic } from "./traffic.js";

const REWRITE_EVERY_MS = 60_000;

/** Records a crawl, and writes its report: at the end, and meanwhile, in case it is killed. */
export class ReportFile {
  readonly #startedAtMs: number;
  readonly #isResumed: boolean;
  readonly #monitor: Monitor;
  readonly #traffic: Traffic;
  readonly #failures = new FailureCauses();
  readonly #stopListening: () => void;
  readonly #cancelTimer: () => void;
  #drafting: Promise<void> | undefined;

  constructor(
    private readonly context: CrawlView,
    private readonly file: string,
  ) {
    this.#startedAtMs = context.clock.now();
    this.#isResumed = context.stats.totals.requestsCount > 0;
    this.#monitor = new Monitor(context);
    this.#traffic = new Traffic(context);
    this.#stopListening = context.spider.on("failed", (error) =>
      this.#failures.add(error, context.secrets),
    );
    this.#cancelTimer = every(context.clock, REWRITE_EVERY_MS, () => {
      this.#drafting ??= this.#draft().finally(() => (this.#drafting = undefined));
    });
  }

  async close(): Promise<void> {
    this.#cancelTimer();
    this.#stopListening();
    await this.#drafting;
    // A pipe or a device cannot be replaced, and must get one page only.
    const written = isFileOrMissing(this.file)
      ? this.#replace()
      : writeFile(this.file, this.#page());
    await writingTo(this.file, written);
  }

  /** A draft that cannot be written is no reason to end a crawl. */
  async #draft(): Promise<void> {
    try {
      if (isFileOrMissing(this.file)) await writingTo(this.file, this.#replace());
    } catch (error) {
      this.context.log.warn((error as Error).message);
    }
  }

  #replace(): Promise<void> {
    return replaceFile(this.file, (temporary) => writeFile(temporary, this.#page()));
  }

  #page(): string {
    const { settings, clock, ending } = this.context;
    const { evidence, fieldFill } = this.context.stats;
    const stats = this.context.stats.current();
    return reportPage({
      settings,
      stats,
      snapshot: this.#monitor.snapshot(),
      startedAtMs: this.#startedAtMs,
      nowMs: clock.now(),
      reason: ending.reason,
      verdict: ending.verdict,
      isResumed: this.#isResumed,
      domains: Object.entries(stats.domains)
        .map(([name, domain]) => ({ ...domain, name, traffic: this.#traffic.byDomain.get(name) }))
        .sort((a, b) => b.requests - a.requests),
      failures: this.#failures.list(stats.failures),
      fields: { ...evidence.fill, isCutShort: fieldFill.isCutShort },
    });
  }
}
