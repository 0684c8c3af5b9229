import type { TLSSocket } from "node:tls";
import { LRUCache } from "lru-cache";
import { atMost } from "../../../lib/at-most.js";
import type { Dialer } from "../network/dialer.js";
import { failedForLackOfFiles } from "../network/open-files.js";
import type { Transfer } from "../transfer.js";
import { asTransportError } from "../../transport.js";
import type { Connection, ConnectionOwner } from "./connection.js";
import { Http1Connection } from "./http1-connection.js";
import { PROCESS_SOCKETS, type SocketBudget } from "./socket-budget.js";

export interface PoolOptions {
  http2: boolean;
  /** How long an idle connection is kept, unless its server says less. Default two minutes. */
  idleMs?: number;
  sockets?: SocketBudget;
  warn?: (message: string) => void;
}

/** One bad page must not cost its origin the better protocol for the rest of a long crawl. */
const DOWNGRADE_MS = 3_600_000;
/** Forgetting a downgrade or a stale URL costs only one more failed send. */
const MAX_REMEMBERED = 10_000;

/** Finds or opens a connection for each transfer. None queues: the scheduler sets the pace. */
export class ConnectionPool implements ConnectionOwner {
  readonly idleMs: number;
  readonly #http2: boolean;
  readonly #byRoute = new Map<string, Connection[]>();
  readonly #sockets: SocketBudget;
  /** It is used only once. */
  #warn: PoolOptions["warn"];
  /** Handshakes that may end in HTTP/2, which would serve the whole route. */
  readonly #negotiations = new Map<string, Promise<boolean>>();
  readonly #downgrades = new LRUCache<string, true>({
    ...atMost(MAX_REMEMBERED),
    ttl: DOWNGRADE_MS,
  });
  /** URLs whose last send met a connection that the server had closed. Each gets a new one. */
  readonly #staleUrls = new LRUCache<string, true>(atMost(MAX_REMEMBERED));

  constructor(
    private readonly dialer: Dialer,
    { http2, idleMs = 120_000, sockets = PROCESS_SOCKETS, warn }: PoolOptions,
  ) {
    this.#http2 = http2;
    this.idleMs = idleMs;
    this.#sockets = sockets;
    this.#warn = warn;
  }

  place(transfer: Transfer, mayWait = true): void {
    if (!transfer.mayBeSent()) return;
    const { route, url } = transfer.outgoing;
    const isDowngraded = this.#downgrades.has(route);
    const mustBeNew = this.#staleUrls.size > 0 && this.#staleUrls.delete(url.href);
    const connection = mustBeNew ? undefined : this.#usableFor(transfer, isDowngraded);
    if (connection) return this.#carry(transfer, connection);

    const mayMultiplex = this.#http2 && !isDowngraded && url.protocol === "https:";
    const negotiation = this.#negotiations.get(route);
    if (mayMultiplex && mayWait && negotiation) {
      void negotiation.then((isHttp2) => this.place(transfer, isHttp2));
      return;
    }
    const dialing = new AbortController();
    if (!this.#sockets.beginDial(dialing)) {
      if (mustBeNew) this.onStale(transfer);
      return this.#waitForRoom(transfer);
    }
    const opening = this.#open(transfer, dialing, mayMultiplex);
    const speaksHttp1 = this.#byRoute.get(route)?.[0] instanceof Http1Connection;
    if (mayMultiplex && !negotiation && !speaksHttp1) {
      this.#negotiations.set(
        route,
        opening.finally(() => this.#negotiations.delete(route)),
      );
    }
  }

  onIdle(connection: Connection): void {
    this.#sockets.onIdle(connection);
  }

  onStale(transfer: Transfer): void {
    this.#staleUrls.set(transfer.outgoing.url.href, true);
  }

  downgrade(route: string): void {
    this.#downgrades.set(route, true);
  }

  destroy(): void {
    for (const connection of [...this.#byRoute.values()].flat()) connection.destroy();
  }

  /** Always the first that will do, so that spare connections fall idle and are let go. */
  #usableFor(transfer: Transfer, isDowngraded: boolean): Connection | undefined {
    const { route, publicOnly } = transfer.outgoing;
    return this.#byRoute
      .get(route)
      ?.find(
        (connection) =>
          (connection.opened.isPublic || !publicOnly) &&
          (!isDowngraded || connection instanceof Http1Connection) &&
          connection.canCarry(transfer),
      );
  }

  /** The want of a descriptor is no fault of the site's, so the time-out does not run meanwhile. */
  #waitForRoom(transfer: Transfer): void {
    this.#warn?.("Requests are waiting because too many files are open. Raise `ulimit -n`.");
    this.#warn = undefined;
    transfer.stopDeadline();
    this.#sockets.wait(() => {
      transfer.startDeadline();
      this.place(transfer);
    });
  }

  #carry(transfer: Transfer, connection: Connection): void {
    this.#sockets.onBusy(connection);
    transfer.peer = connection.opened;
    try {
      connection.carry(transfer);
    } catch (error) {
      transfer.fail(asTransportError(error));
    }
  }

  /** Carries the transfer on a new connection. Tells whether that one speaks HTTP/2. */
  async #open(transfer: Transfer, dialing: AbortController, offerHttp2: boolean): Promise<boolean> {
    const { route } = transfer.outgoing;
    transfer.abandon = () => dialing.abort();
    try {
      // Loaded before dialing, so that no socket waits unattended.
      const http2 = offerHttp2 ? await import("./http2-connection.js") : undefined;
      const opened = await this.dialer.dial(transfer.outgoing, offerHttp2, dialing.signal);
      if (!transfer.mayBeSent()) opened.socket.destroy();
      else if (http2 && (opened.socket as TLSSocket).alpnProtocol === "h2") {
        const connection = new http2.Http2Connection(route, opened, this);
        this.#carry(transfer, this.#adopt(dialing, connection));
        return await connection.ready;
      } else this.#carry(transfer, this.#adopt(dialing, new Http1Connection(route, opened, this)));
    } catch (error) {
      if (transfer.isUnsent && failedForLackOfFiles(error)) {
        this.#sockets.onShortage();
        this.#waitForRoom(transfer);
      } else transfer.fail(asTransportError(error));
    } finally {
      this.#sockets.endDial(dialing);
    }
    return false;
  }

  #adopt(dialing: object, connection: Connection): Connection {
    const { route, opened } = connection;
    this.#sockets.onOpen(dialing, connection);
    this.#byRoute.set(route, [...(this.#byRoute.get(route) ?? []), connection]);
    opened.socket.once("close", () => {
      this.#sockets.onClose(connection);
      const others = this.#byRoute.get(route)!.filter((other) => other !== connection);
      if (others.length > 0) this.#byRoute.set(route, others);
      else this.#byRoute.delete(route);
    });
    return connection;
  }
}
