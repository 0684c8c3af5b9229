import { Node as ListNode, Yallist as LinkedList } from "yallist";
import { ConnectionPool, type PoolOptions } from "./connections/connection-pool.js";
import { Dialer, type DialerOptions } from "./network/dialer.js";
import { type Environment, ProxyChoice } from "./network/proxy-choice.js";
import { outgoingOf } from "./outgoing.js";
import { Transfer } from "./transfer.js";
import {
  asTransportError,
  type Exchange,
  type Transport,
  TransportError,
  type WireResponse,
} from "../transport.js";

export interface HttpTransportOptions extends DialerOptions, PoolOptions {
  /** Where `http_proxy` and its like are read. Default `process.env`. */
  environment?: Environment;
}

/** The transport that uses the network. It throws a `SetupError` if `ca` is unusable. */
export function createHttpTransport(options: HttpTransportOptions): Transport {
  const pool = new ConnectionPool(new Dialer(options), options);
  const proxies = new ProxyChoice(options.environment ?? process.env);
  // A `Set`'s discarded tables keep finished transfers alive, at a quarter more time per request.
  const transfers = new LinkedList<Transfer>();
  let isClosed = false;

  function send(exchange: Exchange): Promise<WireResponse> {
    return new Promise((resolve, reject) => {
      try {
        if (isClosed) throw stopped();
        const transfer = new Transfer(exchange, outgoingOf(exchange, proxies), {
          resolve,
          reject,
          onClose: () => void node.list?.removeNode(node),
        });
        const node: ListNode<Transfer> = new ListNode(transfer);
        transfers.pushNode(node);
        pool.place(transfer);
      } catch (error) {
        reject(asTransportError(error));
      }
    });
  }

  async function close(): Promise<void> {
    isClosed = true;
    while (transfers.head) transfers.head.value.fail(stopped());
    pool.destroy();
  }

  return { send, close };
}

function stopped(): TransportError {
  return new TransportError("connection", "later", "The crawl stopped before the answer came.");
}
