import { once } from "node:events";
import http, { type IncomingMessage, type ServerResponse } from "node:http";
import http2 from "node:http2";
import https from "node:https";
import net, { type AddressInfo, type Socket } from "node:net";
import { onTestFinished } from "vitest";
import { SERVER } from "./certificates.helper.js";

export const PROTOCOLS = ["HTTP/1.1", "TLS", "HTTP/2"] as const;
export type Protocol = (typeof PROTOCOLS)[number];
export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

/** Starts a server on a free loopback port, until the test ends. */
export async function listen(server: net.Server, scheme = "http") {
  const sockets: Socket[] = [];
  server.on("connection", (socket: Socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  const { port } = server.address() as AddressInfo;
  return {
    server,
    port,
    /** Every connection that was ever made. */
    sockets,
    openSockets: () => sockets.filter((socket) => !socket.destroyed).length,
    url: (path = "/", host = "127.0.0.1") => `${scheme}://${host}:${port}${path}`,
  };
}

/** The HTTP/2 server also speaks HTTP/1.1, as real ones do. */
export async function serve(protocol: Protocol, handle: Handler, options: object = {}) {
  const requests: IncomingMessage[] = [];
  const all = { key: SERVER.key, cert: SERVER.cert, maxHeaderSize: 1 << 20, ...options };
  const server = {
    "HTTP/1.1": () => http.createServer(all),
    TLS: () => https.createServer(all),
    "HTTP/2": () =>
      http2.createSecureServer({ allowHTTP1: true, maxSendHeaderBlockLength: 1 << 20, ...all }),
  }[protocol]() as net.Server;
  server.on("request", (request: IncomingMessage, response: ServerResponse) => {
    requests.push(request);
    handle(request, response);
  });
  const site = await listen(server, protocol === "HTTP/1.1" ? "http" : "https");
  return { ...site, requests, paths: () => requests.map(({ url }) => url!) };
}

/** Answers each connection with bytes that no HTTP server would send, one for each character. */
export function serveRaw(answer: string | ((socket: Socket) => unknown)) {
  const reply = (socket: Socket) =>
    typeof answer === "string" ? socket.end(answer, "latin1") : answer(socket);
  return listen(net.createServer((socket) => socket.once("data", () => reply(socket))));
}

/** The URL of a server of our own that has just closed. */
export async function closedUrl() {
  const site = await listen(net.createServer());
  await once(site.server.close(), "close");
  return site.url();
}

export const answer =
  (body: string | Uint8Array, headers = {}, status = 200): Handler =>
  (_request, response) =>
    response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);

export const redirect = (location: string, status = 302, headers = {}) =>
  answer("", { location, ...headers }, status);

export const routes =
  (table: Record<string, Handler>): Handler =>
  (request, response) =>
    (table[request.url!] ?? answer("", {}, 404))(request, response);

/** Uses each handler in turn, and the last from then on. */
export function inTurn(...handlers: Handler[]): Handler {
  let turn = 0;
  return (...args) => handlers[Math.min(turn++, handlers.length - 1)]!(...args);
}

/** Sends a chunk every few milliseconds, for ever. */
export const endless =
  (chunk: string, headers = {}, status = 200): Handler =>
  (_request, response) => {
    response.writeHead(status, headers).write(chunk);
    const timer = setInterval(() => response.write(chunk), 5);
    response.on("close", () => clearInterval(timer));
  };

/** Sends the start of a body, and then drops the connection or the stream. */
export const cutShort =
  (start: string, headers = {}, status = 200): Handler =>
  (_request, response) =>
    response.writeHead(status, headers).write(start, () => {
      setTimeout(() => response.destroy(new Error("Cut")), 10);
    });
