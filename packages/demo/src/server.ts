import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host, Reply } from "./host.js";
import { books } from "./hosts/books.js";
import { news } from "./hosts/news.js";
import { weather } from "./hosts/weather.js";

// One port serves them all, as NAME.localhost, because macOS can bind no other loopback address.
const HOSTS = { books, news, weather } satisfies Record<string, Host>;
const NOT_FOUND: Reply = { status: 404, type: "text/plain", body: "Not found" };

export type HostName = keyof typeof HOSTS;
export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

export interface Demo {
  readonly server: Server;
  url(host: HostName, path?: string): string;
}

/** Serves the demo sites, by default on a free port. It does not keep the process alive. */
export async function startDemo(port = 0): Promise<Demo> {
  const server = createServer(answer).unref();
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address() as AddressInfo;
  return { server, url: (host, path = "/") => `http://${host}.localhost:${address.port}${path}` };
}

async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const url = URL.parse(request.url ?? "/", `http://${request.headers.host}`);
  const name = HOST_NAMES.find((known) => url?.hostname === `${known}.localhost`);
  const host = name && HOSTS[name];
  await sleep(host?.latencyMs ?? 0);
  const { status = 200, type, body } = (url && host?.reply(url)) ?? NOT_FOUND;
  response.writeHead(status, { "content-type": `${type}; charset=utf-8` }).end(body);
}
