import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:net";
import { findProgram } from "crawl-testkit";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { furnished, render, scriptOf, serve } from "./render.helper.js";

/** Every way that we know for a page to reach `host`. */
const attemptsOn = (host: string) => {
  const url = `http://${host}`;
  const markup = `
    <link rel="preconnect" href="${url}"><link rel="dns-prefetch" href="${url}">
    <link rel="prefetch" href="${url}/prefetch"><link rel="preload" as="script" href="${url}/preload">
    <link rel="stylesheet" href="${url}/style"><link rel="icon" href="${url}/icon"><link rel="manifest" href="${url}/manifest">
    <script type="speculationrules">{ "prefetch": [{ "urls": ["${url}/guess"] }], "prerender": [{ "urls": ["${url}/early"] }] }</script>
    <script src="${url}/script"></script><img src="${url}/image"><video autoplay src="${url}/video"></video>
    <iframe src="${url}/frame"></iframe><iframe src="/hop?${url}/frame-hop"></iframe><object data="${url}/object"></object>
    <iframe sandbox="allow-scripts" srcdoc="<script>fetch('${url}/sandboxed')</script>"></iframe>
    <a id="link" href="${url}/download" download target="_blank" ping="${url}/ping"></a>`;
  const script = `
    const ways = [
      () => fetch("${url}/fetch"),
      () => fetch("${url}/preflight", { method: "PUT" }),
      () => fetch("/hop?${url}/hop"),
      () => new WebSocket("ws://${host}/socket"),
      () => new WebSocket("ws://${host}/again"),
      () => new WebTransport("https://${host}/transport"),
      () => new EventSource("${url}/events"),
      () => navigator.sendBeacon("${url}/beacon"),
      () => new Worker("/worker.js?${host}"),
      () => new SharedWorker("/worker.js?${host}"),
      () => navigator.serviceWorker.register("/worker.js?${host}"),
      () => open("${url}/popup") && show("a popup opened"),
      () => link.click(),
      () => addEventListener("pagehide", () => (navigator.sendBeacon("${url}/unload"), fetch("${url}/keepalive", { keepalive: true }))),
      async () => {
        const login = { username: "a", credential: "b" };
        const peer = new RTCPeerConnection({ iceServers: [{ urls: "stun:${host}" }, { urls: ["turn:${host}", "turn:${host}?transport=tcp"], ...login }] });
        peer.createDataChannel("out");
        await peer.setLocalDescription();
      },
    ];
    for (const way of ways) Promise.resolve().then(way).catch(() => {});
    show("tried " + ways.length);`;
  return furnished(script, markup);
};

afterEach(() => void vi.unstubAllEnvs());

for (const program of ["chromium", "chromium-headless-shell"]) {
  const path = findProgram(program);
  test.skipIf(!path)(`${program} has no network of its own`, { timeout: 120_000 }, async () => {
    const seen: string[] = [];
    const tcp = createServer((socket) => (seen.push("tcp"), socket.destroy()));
    await once(tcp.listen(0, "127.0.0.1"), "listening");
    const { port } = tcp.address() as any;
    const udp = createSocket("udp4", () => seen.push("udp"));
    await once(udp.bind(port, "127.0.0.1"), "listening");
    onTestFinished(() => void (tcp.close(), udp.close()));
    vi.stubEnv("CRAWL_BROWSER", path);
    // Nor may the browser find a way out through a proxy.
    for (const name of ["http_proxy", "https_proxy", "all_proxy"])
      vi.stubEnv(name, `http://127.0.0.1:${port}`);

    const site = await serve({
      "/by-address": attemptsOn(`127.0.0.1:${port}`),
      "/by-name": attemptsOn(`localhost:${port}`),
      "/hop": ({ url }: any) => ({ status: 307, headers: { location: url.split("?")[1] } }),
      "/worker.js": scriptOf(
        `const host = location.search.slice(1); fetch("http://" + host + "/from-worker"); new WebSocket("ws://" + host);`,
      ),
    });
    // What passes the gate is answered here, so whatever reaches the port went round it.
    const gated = new Set<string>();
    const { Response } = await import("@crawl/core");
    const fence = (request: any, next: any) => {
      const url = new URL(request.url);
      if (url.port !== String(port)) return next(request);
      gated.add(url.pathname);
      return new Response(request.url, { status: 404 });
    };
    const starts = ["/by-address", "/by-name"].map((page) => site.url(page));
    const { shown, log } = await render(starts, {
      middleware: [fence],
      concurrentRequests: 1,
      timeout: 90,
    });

    expect([shown("/by-address"), shown("/by-name")]).toEqual(["tried 15", "tried 15"]);
    expect(seen).toEqual([]);
    const carried =
      "/script /style /frame /frame-hop /sandboxed /fetch /preflight /hop /from-worker";
    expect([...gated]).toEqual(expect.arrayContaining(carried.split(" ")));
    expect(log.filter((line) => line.includes("a WebSocket"))).toHaveLength(1);
    expect(log.filter((line) => line.includes("a popup"))).toHaveLength(1);
    expect(log.filter((line) => line.includes("an event stream"))).toHaveLength(1);
  });
}
