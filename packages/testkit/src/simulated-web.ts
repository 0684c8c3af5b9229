import type { Visit } from "./site.js";
import type { VirtualClock } from "./virtual-clock.js";

export interface Reply {
  status?: number;
  headers?: Record<string, string>;
  body?: string;
  latencyMs?: number;
  /** The server's address. */
  address?: string;
  /** Given in place of a response. */
  error?: Error;
}

export interface SimulatedWebOptions {
  reply(visit: Visit, body: string): Reply | undefined;
  /** How long the handshake takes, or the error that it ends in. */
  connect?(host: string): number | Error;
}

interface Exchange {
  url: string;
  method: string;
  headers: Readonly<Record<string, string>>;
  body?: Uint8Array;
  onSend(): void;
}

interface Answer {
  status: number;
  headers: Record<string, string>;
  body: SimulatedBody;
  isPublic: boolean;
  address?: string;
}

interface BodyReader {
  onData(chunk: Buffer): void;
  onEnd(): void;
}

/** A body that came whole with its head. */
class SimulatedBody {
  readonly #text: string;
  /** The calls to the reader that are still to be made. */
  #calls: (() => void)[] = [];
  #isPaused = false;

  constructor(text: string) {
    this.#text = text;
  }

  read(reader: BodyReader): void {
    if (this.#text) this.#calls.push(() => reader.onData(Buffer.from(this.#text)));
    this.#calls.push(() => reader.onEnd());
    this.resume();
  }

  pause(): void {
    this.#isPaused = true;
  }

  resume(): void {
    this.#isPaused = false;
    while (!this.#isPaused && this.#calls.length > 0) this.#calls.shift()!();
  }

  cancel(): void {
    this.#calls = [];
  }
}

/** A transport whose sites live on a virtual clock, so that a week's crawl takes seconds. */
export class SimulatedWeb {
  /** Every request, in order of arrival. */
  readonly visits: Visit[] = [];

  readonly #clock: VirtualClock;
  readonly #options: SimulatedWebOptions;
  readonly #cutters = new Set<() => void>();

  constructor(clock: VirtualClock, options: SimulatedWebOptions) {
    this.#clock = clock;
    this.#options = options;
  }

  async send(exchange: Exchange): Promise<Answer> {
    const { hostname: host, pathname, search } = new URL(exchange.url);
    const handshake = this.#options.connect?.(host) ?? 0;
    if (handshake instanceof Error) throw handshake;
    if (handshake > 0) await this.#wait(handshake);

    const { method, headers: sent } = exchange;
    const visit: Visit = {
      host,
      method,
      path: pathname + search,
      headers: sent,
      startMs: this.#clock.now(),
    };
    this.visits.push(visit);
    exchange.onSend();
    const given = this.#options.reply(
      visit,
      exchange.body ? Buffer.from(exchange.body).toString() : "",
    );
    const { status = 200, latencyMs = 10, error, ...reply } = given ?? {};
    await this.#wait(latencyMs);
    visit.endMs = this.#clock.now();
    if (error) throw error;

    const headers = { "content-type": "text/html", ...reply.headers };
    const body = new SimulatedBody(reply.body ?? "");
    return { status, headers, body, isPublic: true, address: reply.address };
  }

  async close(): Promise<void> {
    for (const cut of this.#cutters) cut();
  }

  #wait(delayMs: number): Promise<void> {
    return new Promise((resolve, reject) => {
      const cut = (): void => {
        cancel();
        reject(new Error("The transport was closed."));
      };
      const cancel = this.#clock.setTimer(() => {
        this.#cutters.delete(cut);
        resolve();
      }, delayMs);
      this.#cutters.add(cut);
    });
  }
}
