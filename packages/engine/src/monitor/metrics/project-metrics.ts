import type { Logger } from "pino";
import { AggregatorRegistry, Gauge, type Registry } from "prom-client";
import type { CrawlView } from "../crawl-view.js";
import { CrawlMetrics } from "./crawl-metrics.js";
import { MetricsServer } from "./server.js";

/** One crawl's metrics as plain data, which can go from its thread to the one that serves them. */
export type Figures = Awaited<ReturnType<Registry["getMetricsAsJSON"]>>;

const MEMORY = "crawl_memory_bytes";

/** Begins to count, and gives the way to read the figures. */
export function watchFigures(context: CrawlView): () => Promise<Figures> {
  const metrics = new CrawlMetrics(context);
  return () => metrics.refresh().getMetricsAsJSON();
}

/** Serves the metrics of all the spiders of one command, each under the label `spider`. */
export class ProjectMetrics {
  readonly #running = new Map<string, () => Promise<Figures>>();
  readonly #ended = new Map<string, { exitCode: number; totals: Figures }>();

  private constructor(private readonly spiders: number) {}

  static async open(port: number, spiders: number, log: Logger): Promise<ProjectMetrics> {
    const metrics = new ProjectMetrics(spiders);
    (await MetricsServer.open(port)).serve(() => metrics.#gather(), log);
    return metrics;
  }

  onBegin(spider: string, read: () => Promise<Figures>): void {
    this.#running.set(spider, read);
  }

  /** Only its totals stay, or a thousand spiders would leave a hundred thousand series. */
  onEnd(spider: string, exitCode: number, last: Figures = []): void {
    const totals = last.filter(({ name }) => /^crawl_(?!domain_).*_total$/.test(name));
    this.#running.delete(spider);
    this.#ended.set(spider, { exitCode, totals });
  }

  async #gather(): Promise<Registry> {
    const ended = [...this.#ended].map(([spider, { totals }]) => labelled(totals, spider));
    const running = [...this.#running].map(async ([spider, read]) =>
      labelled(await read(), spider),
    );
    const all = [...ended, ...(await Promise.all(running))];
    const registry = AggregatorRegistry.aggregate(all) as Registry;
    const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
      new Gauge({ name, help, labelNames, registers: [registry] });

    registry.removeSingleMetric(MEMORY);
    gauge(MEMORY, "The process's resident memory.").set(process.memoryUsage.rss());
    const states = gauge("crawl_spiders", "The command's spiders.", "state");
    states.set({ state: "waiting" }, this.spiders - this.#running.size - this.#ended.size);
    states.set({ state: "running" }, this.#running.size);
    states.set({ state: "ended" }, this.#ended.size);
    const codes = gauge("crawl_exit_code", "How a spider has ended: 0, 1 or 3.", "spider");
    for (const [spider, { exitCode }] of this.#ended) codes.set({ spider }, exitCode);
    return registry;
  }
}

function labelled(figures: Figures, spider: string): Figures {
  return figures.map((metric) => ({
    ...metric,
    values: metric.values.map((value) => ({ ...value, labels: { spider, ...value.labels } })),
  }));
}
