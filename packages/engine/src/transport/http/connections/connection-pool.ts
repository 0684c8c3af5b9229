import type { TLSSocket } from "node:tls";
import { LRUCache } from "lru-cache";
import type { Dialer, OpenSocket } from "../network/dialer.js";
import type { Transfer } from "../transfer.js";
import { asTransportError } from "../../transport.js";
import type { Connection, ConnectionOwner, Dialect } from "./connection.js";
import { Http1Connection } from "./http1-connection.js";
import { carryLeniently } from "./lenient-exchange.js";

export interface PoolOptions {
  http2: boolean;
  /** How long an idle connection is kept, unless its server says less. Default two minutes. */
  idleMs?: number;
  /** The most idle connections, over all hosts. Default `512`. */
  maxIdle?: number;
}

/** One bad page must not cost its origin the better protocol for the rest of a long crawl. */
const DOWNGRADE_MS = 3_600_000;
/** Forgetting a downgrade or a stale URL costs only one more failed send. */
const MAX_REMEMBERED = 10_000;

/** Finds or opens a connection for each transfer. None queues: the scheduler sets the pace. */
export class ConnectionPool implements ConnectionOwner {
  readonly idleMs: number;
  readonly #dialer: Dialer;
  readonly #http2: boolean;
  readonly #byRoute = new Map<string, Connection[]>();
  readonly #maxIdle: number;
  /** Longest idle first. An `LRUCache` wipes all its slots whenever it empties, which is often. */
  readonly #idle = new Set<Connection>();
  /** Handshakes that may end in HTTP/2, which would serve the whole route. */
  readonly #negotiations = new Map<string, Promise<boolean>>();
  readonly #downgrades = new LRUCache<string, Dialect>({ max: MAX_REMEMBERED, ttl: DOWNGRADE_MS });
  /** URLs whose last send met a connection that the server had closed. Each gets a new one. */
  readonly #staleUrls = new LRUCache<string, true>({ max: MAX_REMEMBERED });

  constructor(dialer: Dialer, { http2, idleMs = 120_000, maxIdle = 512 }: PoolOptions) {
    this.#dialer = dialer;
    this.#http2 = http2;
    this.idleMs = idleMs;
    this.#maxIdle = maxIdle;
  }

  place(transfer: Transfer, mayWait = true): void {
    if (!transfer.mayBeSent()) return;
    const { route, url } = transfer.outgoing;
    const dialect = this.#downgrades.get(route);
    const mustBeNew = this.#staleUrls.size > 0 && this.#staleUrls.delete(url.href);
    const connection = mustBeNew ? undefined : this.#usableFor(transfer, dialect);
    if (connection) return this.#carry(transfer, connection);

    const mayMultiplex = this.#http2 && !dialect && url.protocol === "https:";
    const negotiation = this.#negotiations.get(route);
    if (mayMultiplex && mayWait && negotiation) {
      void negotiation.then((isHttp2) => this.place(transfer, isHttp2));
      return;
    }
    const opening = this.#open(transfer, dialect, mayMultiplex);
    const speaksHttp1 = this.#byRoute.get(route)?.[0] instanceof Http1Connection;
    if (mayMultiplex && !negotiation && !speaksHttp1) {
      this.#negotiations.set(
        route,
        opening.finally(() => this.#negotiations.delete(route)),
      );
    }
  }

  onIdle(connection: Connection): void {
    if (this.#idle.add(connection).size <= this.#maxIdle) return;
    const [oldest] = this.#idle;
    this.#idle.delete(oldest!);
    oldest!.destroy();
  }

  onStale(transfer: Transfer): void {
    this.#staleUrls.set(transfer.outgoing.url.href, true);
  }

  downgrade(route: string, dialect: Dialect): void {
    if (this.#downgrades.get(route) === "lenient") return;
    this.#downgrades.set(route, dialect);
  }

  destroy(): void {
    for (const connection of [...this.#byRoute.values()].flat()) connection.destroy();
  }

  /** Always the first that will do, so that spare connections fall idle and are let go. */
  #usableFor(transfer: Transfer, dialect: Dialect | undefined): Connection | undefined {
    if (dialect === "lenient") return undefined;
    const { route, publicOnly } = transfer.outgoing;
    return this.#byRoute
      .get(route)
      ?.find(
        (connection) =>
          (connection.isPublic || !publicOnly) &&
          (!dialect || connection instanceof Http1Connection) &&
          connection.canCarry(transfer),
      );
  }

  #carry(transfer: Transfer, connection: Connection): void {
    this.#idle.delete(connection);
    transfer.isPublic = connection.isPublic;
    try {
      connection.carry(transfer);
    } catch (error) {
      transfer.fail(asTransportError(error));
    }
  }

  /** Carries the transfer on a new connection. Tells whether that one speaks HTTP/2. */
  async #open(
    transfer: Transfer,
    dialect: Dialect | undefined,
    offerHttp2: boolean,
  ): Promise<boolean> {
    const { route } = transfer.outgoing;
    const dialing = new AbortController();
    transfer.abandon = () => dialing.abort();
    try {
      // Loaded before dialing, so that no socket waits unattended.
      const http2 = offerHttp2 ? await import("./http2-connection.js") : undefined;
      const opened = await this.#dialer.dial(transfer.outgoing, offerHttp2, dialing.signal);
      if (!transfer.mayBeSent()) opened.socket.destroy();
      else if (dialect === "lenient") {
        transfer.isPublic = opened.isPublic;
        carryLeniently(transfer, opened.socket);
      } else if (http2 && (opened.socket as TLSSocket).alpnProtocol === "h2") {
        const connection = new http2.Http2Connection(route, opened, this);
        this.#carry(transfer, this.#adopt(connection, opened));
        return await connection.ready;
      } else this.#carry(transfer, this.#adopt(new Http1Connection(route, opened, this), opened));
    } catch (error) {
      transfer.fail(asTransportError(error));
    }
    return false;
  }

  #adopt(connection: Connection, { socket }: OpenSocket): Connection {
    const { route } = connection;
    this.#byRoute.set(route, [...(this.#byRoute.get(route) ?? []), connection]);
    socket.once("close", () => {
      const others = this.#byRoute.get(route)!.filter((other) => other !== connection);
      if (others.length > 0) this.#byRoute.set(route, others);
      else this.#byRoute.delete(route);
      this.#idle.delete(connection);
    });
    return connection;
  }
}
