import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { SetupError } from "@crawl/core";
import type { Logger } from "pino";
import type { Registry } from "prom-client";
import type { CrawlView } from "../crawl-view.js";
import { CrawlMetrics } from "./crawl-metrics.js";

const LOOPBACK = "127.0.0.1";

/** Serves `/metrics` on loopback. Neither it nor a scraper's connection keeps the process alive. */
export class MetricsServer {
  readonly #server = createServer((request, response) => this.#answer(request, response))
    .on("connection", (socket) => socket.unref())
    .unref();
  #read: (() => Registry | Promise<Registry>) | undefined;

  /** Takes the port at once, so that a busy one is found before anything is touched. */
  static async open(port: number): Promise<MetricsServer> {
    const metrics = new MetricsServer();
    try {
      await once(metrics.#server.listen(port, LOOPBACK), "listening");
    } catch (cause) {
      const { code } = cause as NodeJS.ErrnoException;
      const problem = code === "EADDRINUSE" ? "it is in use" : `it cannot be opened (${code})`;
      const fix = "Choose another, or 0 for any free one.";
      throw new SetupError(`Cannot serve metrics on port ${port}: ${problem}. ${fix}`, { cause });
    }
    return metrics;
  }

  serveCrawl(context: CrawlView): void {
    const metrics = new CrawlMetrics(context);
    this.serve(() => metrics.refresh(), context.log);
  }

  serve(read: () => Registry | Promise<Registry>, log: Logger): void {
    const url = `http://${LOOPBACK}:${(this.#server.address() as AddressInfo).port}/metrics`;
    this.#read = read;
    this.#server.on("error", (err) => log.warn({ err }, "A scrape of the metrics failed."));
    log.info({ url }, `Serving metrics at ${url}`);
  }

  async close(): Promise<void> {
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  async #answer({ url = "" }: IncomingMessage, response: ServerResponse): Promise<void> {
    const reply = (status: number, body: string, type = "text/plain"): void =>
      void response.writeHead(status, { "content-type": type }).end(body);
    if (url.split("?", 1)[0] !== "/metrics") return reply(404, "The metrics are at /metrics.\n");
    if (!this.#read) return reply(503, "The crawl has not begun.\n");
    try {
      const registry = await this.#read();
      reply(200, await registry.metrics(), registry.contentType);
    } catch (error) {
      reply(500, `${String(error)}\n`);
    }
  }
}
