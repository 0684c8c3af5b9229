import type { Redis } from "ioredis";
import type { Address } from "./address.js";

/** Nodes come and go during a long crawl. */
const FRESH_MS = 60_000;

/** The addresses at which to look for a server: the URL's, and in a cluster those of the other nodes. */
export class ClusterNodes {
  #others: Address[] = [];
  #tries = 0;
  #learntAtMs = -Infinity;
  #learntFrom: Redis | undefined;

  constructor(private readonly seed: Address) {}

  /** Each in turn. Any node that is alive sends us on to the one that has our keys. */
  next(): Address {
    return this.#others[this.#tries++ % (this.#others.length + 1)] ?? this.seed;
  }

  /** Whether to `learn` before this client's next command. */
  isDue(client: Redis): boolean {
    if (client !== this.#learntFrom) return true;
    return this.#others.length > 0 && performance.now() - this.#learntAtMs > FRESH_MS;
  }

  /** A lone server refuses the question, and so does a cluster whose user may not ask. */
  async learn(client: Redis): Promise<void> {
    this.#learntFrom = client;
    this.#learntAtMs = performance.now();
    try {
      const lines = (await client.call("CLUSTER", "NODES")) as string;
      // "ID IP:PORT@BUS[,HOSTNAME] …". A certificate is likely to be for the name.
      const nodes = [...lines.matchAll(/^\S+ (\S+):(\d+)@\d+(?:,([^\s,]*))?/gm)];
      this.#others = nodes.map(([, ip, port, name]) => ({
        ...this.seed,
        host: name || ip!,
        port: Number(port),
      }));
    } catch {
      // If the connection has broken, the command that follows deals with that.
    }
  }
}
