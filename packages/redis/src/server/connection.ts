import { setTimeout as sleep } from "node:timers/promises";
import { SetupError } from "@crawl/core";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { type Address, parseAddress } from "./address.js";
import { ClusterNodes } from "./cluster-nodes.js";
import { adviceOn, connect, describeFailure, isRefusal, PERMISSIONS } from "./connect.js";
import type { Script } from "./script.js";

/** Short beside a lease, so that a brief outage costs no worker its work. */
const RETRY_MS = 250;
const REMINDER_MS = 60_000;
/** How long a crawl that has ended still waits for the server. */
const LAST_WAIT_MS = 2000;
/** Refusals that mean "not now": the server is starting, full, failing over or being repaired. */
const TEMPORARY =
  /^(LOADING|BUSY|READONLY|CLUSTERDOWN|TRYAGAIN|ASK|MASTERDOWN|MISCONF|OOM|NOREPLICAS)\b/;

/**
 * The connection to the server that has the keys of one prefix. Work waits out an outage and is then done
 * again, so it must be safe to repeat.
 */
export class Connection {
  /** Goes up whenever the connection closes or an exchange fails. */
  outages = 0;

  readonly #seed: Address;
  readonly #nodes: ClusterNodes;
  /** In a cluster, the node that we have been sent on to, or are trying. */
  #address: Address;
  #client: Promise<Redis> | undefined;
  #subscription: { channel: string; listener: () => void; client?: Promise<Redis> } | undefined;
  #maxWaitMs = 0;
  #warnedAtMs: number | undefined;
  #ended: Error | undefined;

  /** Until `persist()` is called, any failure is a `SetupError` at once. */
  constructor(
    url: string,
    readonly prefix = "",
    private readonly log?: Logger,
  ) {
    this.#seed = this.#address = parseAddress(url);
    this.#nodes = new ClusterNodes(this.#seed);
  }

  get label(): string {
    return this.#seed.label;
  }

  /** Waits out every outage from now on, or until the crawl has ended and should not linger. */
  persist(ended?: Promise<void>): void {
    this.#maxWaitMs = Infinity;
    void ended?.then(() => (this.#maxWaitMs = LAST_WAIT_MS));
  }

  async run<Reply>(script: Script, input: object): Promise<Reply> {
    const text = JSON.stringify(input);
    const reply = await this.use((client) =>
      client.evalsha(script.digest, 1, this.prefix, text).catch((error) => {
        if (!error.message.startsWith("NOSCRIPT")) throw error;
        return client.eval(script.source, 1, this.prefix, text);
      }),
    );
    return JSON.parse(reply as string, emptyAsList);
  }

  async use<Result>(work: (client: Redis) => Promise<Result>): Promise<Result> {
    const startedAtMs = performance.now();
    for (let moves = 0; ;) {
      if (this.#ended) throw this.#ended;
      const connecting = (this.#client ??= this.#connect());
      let client: Redis | undefined;
      try {
        client = await connecting;
        gatherWrites(client);
        if (this.#nodes.isDue(client)) void this.#nodes.learn(client);
        const result = await work(client);
        this.#recover();
        return result;
      } catch (error) {
        const failure = describeFailure(error, this.#seed);
        const isMoved = failure.startsWith("MOVED ") && moves++ < 5;
        const isFinal = client && isRefusal(error) && !isMoved && !TEMPORARY.test(failure);
        if (isFinal) throw this.#refusal(failure);
        if (this.#client === connecting)
          this.#drop(isMoved ? this.#nodeIn(failure) : this.#nodes.next());
        if (isMoved) continue;
        moves = 0;
        await this.#waitOrThrow(failure, performance.now() - startedAtMs);
      }
    }
  }

  /** Calls back on each message to the channel, as far as the server allows. Some may be missed. */
  listen(channel: string, listener: () => void): void {
    disconnect(this.#subscription?.client);
    this.#subscription = { channel, listener };
    this.#subscribe();
  }

  close(): void {
    this.#ended ??= new Error("The connection to Redis is closed.");
    this.#drop(this.#seed);
  }

  async #connect(): Promise<Redis> {
    const client = await connect(this.#address);
    const connecting = this.#client;
    client.once("end", () => {
      if (this.#client === connecting) this.outages++;
    });
    this.#subscribe();
    return client;
  }

  #subscribe(): void {
    const subscription = this.#subscription;
    if (!subscription || subscription.client || this.#ended) return;
    subscription.client = connect(this.#address);
    subscription.client
      .then((client) => client.on("message", subscription.listener).subscribe(subscription.channel))
      .catch(() => {});
  }

  #drop(next: Address): void {
    disconnect(this.#client);
    disconnect(this.#subscription?.client);
    if (this.#subscription) this.#subscription.client = undefined;
    this.#client = undefined;
    this.#address = next;
  }

  /** "MOVED SLOT HOST:PORT", in which an empty host means the same one. */
  #nodeIn(redirect: string): Address {
    const [, host, port] = /^MOVED \d+ (.*):(\d+)/.exec(redirect)!;
    return { ...this.#seed, host: host || this.#address.host, port: Number(port) };
  }

  #refusal(failure: string): Error {
    const message = `Redis at ${this.label} refused a command: ${failure}.`;
    if (this.#maxWaitMs > 0) return new Error(message);
    return new SetupError(`${message} Use Redis 7 or later. ${PERMISSIONS}`);
  }

  async #waitOrThrow(failure: string, waitedMs: number): Promise<void> {
    if (this.#ended) return;
    this.outages++;
    const problem = `Cannot use Redis at ${this.label} (${failure}).`;
    if (this.#maxWaitMs === 0) throw new SetupError(`${problem} ${adviceOn(failure, this.#seed)}`);
    if (waitedMs > this.#maxWaitMs)
      throw (this.#ended = new Error(`${problem} The last of this run's work is not recorded.`));
    const nowMs = performance.now();
    if (nowMs - (this.#warnedAtMs ?? -Infinity) > REMINDER_MS) {
      this.#warnedAtMs = nowMs;
      this.log?.warn(`${problem} Nothing is sent until it is back.`);
    }
    await sleep(RETRY_MS);
  }

  #recover(): void {
    if (this.#warnedAtMs === undefined) return;
    this.#warnedAtMs = undefined;
    this.log?.info(`Redis at ${this.label} is back.`);
  }
}

/** Lua cannot tell an empty list from an empty object. A list serves for both. */
function emptyAsList(_name: string, value: unknown): unknown {
  return value instanceof Object && Object.keys(value).length === 0 ? [] : value;
}

/** Commands that are given together leave together, and so share a round trip. */
function gatherWrites({ stream }: Redis): void {
  stream.cork();
  process.nextTick(() => stream.uncork());
}

function disconnect(connecting: Promise<Redis> | undefined): void {
  connecting?.then((client) => client.disconnect()).catch(() => {});
}
