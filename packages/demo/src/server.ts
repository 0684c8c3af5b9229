import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Host, Reply } from "./host.js";
import { createHosts, type Hosts } from "./hosts.js";

const NOT_FOUND: Reply = { status: 404, type: "text/plain", body: "Not found" };

/** One request, as the site saw it. */
export interface Hit {
  host: string;
  method: string;
  path: string;
  atMs: number;
  /** Absent if the site hung up. */
  status?: number;
}

export interface Demo {
  readonly server: Server;
  readonly hosts: Hosts;
  /** Every request so far, in order of arrival. */
  readonly hits: Hit[];
  url(host: keyof Hosts, path?: string): string;
}

/** Serves the demo sites, by default on a free port. It does not keep the process alive. */
export async function startDemo(port = 0): Promise<Demo> {
  const hosts = createHosts();
  const byName = new Map(Object.entries(hosts));
  const hits: Hit[] = [];
  const server = createServer((request, response) =>
    answer(byName, hits, request, response).catch(() => response.destroy()),
  ).unref();
  await once(server.listen(port, "127.0.0.1"), "listening");
  const address = server.address() as AddressInfo;
  return {
    server,
    hosts,
    hits,
    // One port serves them all, as NAME.localhost, because macOS can bind no other loopback address.
    url: (host, path = "/") => `http://${host}.localhost:${address.port}${path}`,
  };
}

async function answer(
  hosts: ReadonlyMap<string, Host>,
  hits: Hit[],
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { method = "GET", url: path = "/", headers } = request;
  const url = new URL(path, `http://${headers.host}`);
  const name = url.hostname.replace(/\.localhost$/, "");
  const hit: Hit = { host: name, method, path, atMs: performance.now() };
  hits.push(hit);

  const host = hosts.get(name);
  const reply = host?.reply(url, { method, headers, body: await text(request) }) ?? NOT_FOUND;
  if (reply === "hang up") return void response.destroy();
  const { status = 200, type, body } = reply;
  hit.status = status;
  if (host?.latencyMs) await sleep(host.latencyMs);
  const contentType = typeof body === "string" ? `${type}; charset=utf-8` : type;
  response.writeHead(status, { "content-type": contentType, ...reply.headers }).end(body);
}
