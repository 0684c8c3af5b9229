import { connect } from "node:net";
import { expect, onTestFinished } from "vitest";
import { createHttpTransport, type HttpTransportOptions } from "../http-transport.js";
import { readBody } from "../../read-body.js";
import { type BodyLimit, type Exchange, type Transport, TransportError } from "../../transport.js";
import { AUTHORITY } from "./certificates.helper.js";

/** A transport that trusts the test authority, and never asks the system for a name or a proxy. */
export function openClient(options: Partial<HttpTransportOptions> = {}) {
  const transport = createHttpTransport({
    http2: true,
    ca: [AUTHORITY.cert],
    environment: {},
    resolver: async () => ["127.0.0.1"],
    connector: (_address, port) => connect(port, "127.0.0.1").setNoDelay(),
    ...options,
  });
  onTestFinished(() => transport.close());
  return clientOf(transport);
}

export interface SendOptions extends Partial<Exchange>, Partial<BodyLimit> {
  /** Called between the head and the body. */
  onHead?(): unknown;
}

export function clientOf(transport: Transport) {
  /** Resolves at the head. */
  function open(url: string, exchange: Partial<Exchange> = {}) {
    return transport.send({
      url,
      method: "GET",
      headers: {},
      body: undefined,
      timeoutMs: 20_000,
      proxy: undefined,
      publicOnly: false,
      onSend: () => {},
      ...exchange,
    });
  }

  async function send(url: string, options: SendOptions = {}) {
    const response = await open(url, options);
    options.onHead?.();
    const whole = await readBody(response, { maxBytes: 8 << 20, ...options });
    return { ...response, ...whole, text: Buffer.from(whole.body).toString() };
  }

  /** Sends again for as long as the transport asks for it, as the engine does. */
  async function fetch(url: string, exchange: SendOptions = {}, resends = 4) {
    for (; ; resends--) {
      try {
        return await send(url, exchange);
      } catch (error) {
        if ((error as TransportError).recovery !== "resend" || resends === 0) throw error;
      }
    }
  }

  return { open, send, fetch, close: () => transport.close() };
}

/** The error that a send ends in, and its kind and recovery as `verdict`. */
export async function failureOf(sending: Promise<unknown>) {
  const error = await sending.catch((error: unknown) => error);
  expect(error).toBeInstanceOf(TransportError);
  const { kind, recovery } = error as TransportError;
  return Object.assign(error as TransportError, { verdict: `${kind}, ${recovery}` });
}

export async function verdictOf(sending: Promise<unknown>) {
  return (await failureOf(sending)).verdict;
}

/** Waits for something that happens soon, however busy the machine. */
export function eventually<Value>(read: () => Value) {
  return expect.poll(read, { timeout: 15_000, interval: 10 });
}
