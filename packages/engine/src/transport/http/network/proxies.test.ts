import { describe, expect, test } from "vitest";
import { eventually, failureOf, openClient, verdictOf } from "../testing/client.helper.js";
import { serveProxy, serveSocks } from "../testing/proxies.helper.js";
import {
  answer,
  closedUrl,
  listen,
  PROTOCOLS,
  serve,
  serveRaw,
} from "../testing/servers.helper.js";
import { createServer } from "node:net";
import { ProxyChoice } from "./proxy-choice.js";

const LOGIN = "me:p@ss";
const WITH_LOGIN = "me:p%40ss@127.0.0.1";

describe.each([false, true])("an HTTP proxy, with TLS: %s", (secure) => {
  test("is handed a plain request whole, on a connection that is kept", async () => {
    const proxy = await serveProxy({ secure, login: LOGIN });
    const { send } = openClient();
    for (const path of ["/a?b", "/c"])
      await send(`http://a.test${path}`, { proxy: proxy.url("", WITH_LOGIN) });
    expect(proxy.asked).toEqual(["GET http://a.test/a?b", "GET http://a.test/c"]);
    expect(proxy.requests[0]!.headers.host).toBe("a.test");
    expect(proxy.sockets).toHaveLength(1);
  });

  test.each(["TLS", "HTTP/2"] as const)(
    "tunnels %s, and its login stays with it",
    async (protocol) => {
      const site = await serve(protocol, answer("page"));
      const proxy = await serveProxy({ secure, login: LOGIN, targetPort: site.port });
      const { send, close } = openClient();
      for (const _ of [1, 2])
        expect((await send("https://a.test/", { proxy: proxy.url("", WITH_LOGIN) })).text).toBe(
          "page",
        );
      expect(proxy.asked).toEqual(["CONNECT a.test:443"]);
      expect(site.requests[0]!.headers).not.toHaveProperty("proxy-authorization");
      await close();
      await eventually(site.openSockets).toBe(0);
    },
  );
});

test.each(PROTOCOLS)("a SOCKS proxy carries %s, and resolves the name itself", async (protocol) => {
  const site = await serve(protocol, answer("page"));
  const proxy = await serveSocks({ login: LOGIN, targetPort: site.port });
  const { send } = openClient({ resolver: () => expect.unreachable() });
  expect((await send(site.url("/", "a.test"), { proxy: proxy.url("", WITH_LOGIN) })).text).toBe(
    "page",
  );
  expect(proxy.asked).toEqual([`a.test:${site.port}`]);
});

test("the site's certificate is verified through a tunnel", async () => {
  const proxy = await serveProxy({ targetPort: (await serve("TLS", answer(""))).port });
  expect(await verdictOf(openClient().send("https://other.test/", { proxy: proxy.url() }))).toBe(
    "tls, never",
  );
});

test("a wrong login fails for good, and is never quoted", async () => {
  for (const proxy of [await serveProxy({ login: LOGIN }), await serveSocks({ login: LOGIN })]) {
    for (const url of ["http://a.test/", "https://a.test/"]) {
      const error = await failureOf(
        openClient().send(url, { proxy: proxy.url("", "me:hunter2@127.0.0.1") }),
      );
      expect(error.verdict).toBe("proxy, never");
      expect(error.message).toMatch(/wants other credentials/);
      expect(error.message).not.toContain("hunter2");
    }
  }
});

test("a name that is too long for SOCKS fails that request alone", async () => {
  const proxy = (await serveSocks({})).url();
  const url = `http://${"abcdefghi.".repeat(30)}test/`;
  expect(await verdictOf(openClient().send(url, { proxy }))).toBe("proxy, never");
});

async function socksThatSays(bytes: string) {
  return (await serveRaw(bytes)).url().replace("http", "socks5");
}

test.each<[string, () => Promise<string>, string]>([
  ["is down", closedUrl, "later"],
  ["cannot reach the site", async () => (await serveProxy({ tunnelStatus: 502 })).url(), "later"],
  ["forbids the site", async () => (await serveProxy({ tunnelStatus: 403 })).url(), "never"],
  ["hangs up", async () => (await serveRaw("")).url(), "later"],
  ["does not speak HTTP", async () => (await serveRaw("SSH-2.0\r\n\r\n")).url(), "never"],
  ["hangs up on SOCKS", () => socksThatSays(""), "later"],
  ["does not speak SOCKS", () => socksThatSays("HTTP/1.1 400 Bad\r\n\r\n"), "never"],
  ["forbids the site by SOCKS", () => socksThatSays("\x05\0\x05\x02\0\x01\0\0\0\0\0\0"), "never"],
  ["finds no site by SOCKS", () => socksThatSays("\x05\0\x05\x04\0\x01\0\0\0\0\0\0"), "later"],
  ["is of an unknown kind", async () => "ftp://a.test", "never"],
  ["has a slash in its password", async () => "http://127.0.0.1:1/pw@127.0.0.1:1", "never"],
])("a proxy that %s is named as the cause", async (_, start, recovery) => {
  expect(await verdictOf(openClient().send("https://a.test/", { proxy: await start() }))).toBe(
    `proxy, ${recovery}`,
  );
});

test("a silent proxy times out, and its socket is closed", async () => {
  const proxy = await listen(createServer((socket) => socket.resume()));
  expect(
    await verdictOf(openClient().send("https://a.test/", { proxy: proxy.url(), timeoutMs: 80 })),
  ).toBe("timeout, later");
  await eventually(proxy.openSockets).toBe(0);
});

test("a request's own choice outranks the environment's, and connections are not mixed up", async () => {
  const [site, usual, special] = await Promise.all([
    serve("HTTP/1.1", answer("")),
    serveProxy(),
    serveProxy(),
  ]);
  const { send } = openClient({ environment: { HTTP_PROXY: usual.url() } });
  for (const proxy of [undefined, special.url(), false as const])
    await send(site.url("/", "a.test"), { proxy });
  expect([usual, special, site].map(({ requests }) => requests.length)).toEqual([1, 1, 1]);
});

const P = "http://p.test:1/";
test.each<[Record<string, string>, string, string | undefined]>([
  [{ http_proxy: P, HTTP_PROXY: "http://q.test" }, "http://a.test", P],
  [{ http_proxy: "p.test:1" }, "https://a.test", P],
  [{ ALL_PROXY: P }, "http://a.test", P],
  [{ https_proxy: P }, "http://a.test", undefined],
  [{ http_proxy: P, no_proxy: "*" }, "http://a.test", undefined],
  [{ http_proxy: P, NO_PROXY: "b.test, .A.test" }, "http://www.a.test", undefined],
  [{ http_proxy: P, no_proxy: "a.test" }, "http://nota.test", P],
  [{ http_proxy: P, no_proxy: "a.test:81" }, "http://a.test:81", undefined],
  [{ http_proxy: P, no_proxy: "a.test:81" }, "http://a.test", P],
  [{ http_proxy: P, no_proxy: "x/y,192.0.2.0/24" }, "http://192.0.2.7", undefined],
  [{ http_proxy: P }, "http://localhost", undefined],
  [{ http_proxy: "http://localhost:1" }, "http://127.0.0.1", "http://localhost:1/"],
  [{ http_proxy: "http://localhost:1", no_proxy: "localhost" }, "http://127.0.0.2", undefined],
])("with %j, %s goes through %s", (environment, url, expected) => {
  expect(new ProxyChoice(environment).proxyFor(new URL(url), undefined)?.href).toBe(expected);
});
