import { connect, Socket } from "node:net";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { failureOf, openClient, verdictOf } from "../testing/client.helper.js";
import { serveProxy } from "../testing/proxies.helper.js";
import { answer, closedUrl, type Protocol, PROTOCOLS, serve } from "../testing/servers.helper.js";
import { connectTcp } from "./connect.js";

// Addresses here are only labels: the connector notes each, and dials the test's own server.
const PUBLIC = "203.0.113.7";
const PRIVATE = "10.0.0.7";
const GUARDED = { publicOnly: true };

async function start(resolve: () => string[], protocol: Protocol = "HTTP/1.1", headers = {}) {
  const site = await serve(protocol, answer("ok", headers));
  const dialed: string[] = [];
  const resolver = vi.fn(async () => resolve());
  const connector = (address: string) => (dialed.push(address), connect(site.port, "127.0.0.1"));
  return { site, dialed, resolver, ...openClient({ resolver, connector }) };
}

function failWith(code: string): never {
  throw Object.assign(new Error(code), { code });
}

function skipAhead(ms: number) {
  const now = performance.now.bind(performance);
  const spy = vi.spyOn(performance, "now").mockImplementation(() => now() + ms);
  onTestFinished(() => spy.mockRestore());
}

describe("the private-address guard", () => {
  const PRIVATE_HOSTS =
    `127.0.0.1 127.9.9.9 2130706433 0x7f.1 0177.0.0.1 0.0.0.0 10.0.0.7 172.16.0.1
    172.31.255.255 192.168.0.1 169.254.0.7 100.64.0.1 224.0.0.1 255.255.255.255 localhost LOCALHOST.
    a.b.localhost [::1] [::] [fe80::1] [fd00::1] [ff02::1] [::ffff:127.0.0.1] [::ffff:a00:7]
    [::10.0.0.7] [64:ff9b::10.0.0.7] [2002:a00:7::] [::a00:1] [64:ff9b:1::1] [::ffff:0:a00:7]
    [2001::1] [fec0::1] 198.18.0.1 192.0.0.8 240.0.0.1`.split(/\s+/);

  test.each(PRIVATE_HOSTS)(
    "refuses %s before any connection, with or without a proxy",
    async (host) => {
      const { send, dialed } = await start(() => [PUBLIC]);
      for (const proxy of [undefined, "http://proxy.test", "socks5://proxy.test"]) {
        expect(await verdictOf(send(`http://${host}/`, { ...GUARDED, proxy }))).toBe(
          "privateAddress, never",
        );
      }
      expect(dialed).toEqual([]);
    },
  );

  test.each([
    PUBLIC,
    "172.32.0.1",
    "100.128.0.1",
    "[2001:db8::1]",
    "[::ffff:203.0.113.7]",
    "[64:ff9b::203.0.113.7]",
    "[2002:cb00:7107::]",
    "notlocalhost.test",
  ])("lets %s pass", async (host) => {
    const { send } = await start(() => [PUBLIC]);
    expect(await send(`http://${host}/`, GUARDED)).toMatchObject({ text: "ok", isPublic: true });
  });

  test.each([PRIVATE, "::1", "::ffff:10.0.0.7", "fe80::1%eth0", "nonsense"])(
    "refuses a name that resolves to %s, and names the setting",
    async (address) => {
      const { send, dialed } = await start(() => [address]);
      expect((await failureOf(send("http://a.test/", GUARDED))).message).toContain(
        "allowPrivateAddresses",
      );
      expect(dialed).toEqual([]);
    },
  );

  test("dials only the public addresses of a mixed answer", async () => {
    const { send, dialed } = await start(() => [PRIVATE, PUBLIC]);
    await send("http://a.test/", GUARDED);
    expect(dialed).toEqual([PUBLIC]);
  });

  test("checks every new answer, so a name cannot turn private later", async () => {
    const answers = [PUBLIC, PRIVATE];
    const { send, dialed } = await start(() => [answers.shift()!], "HTTP/1.1", {
      connection: "close",
    });
    await send("http://a.test/", GUARDED);
    skipAhead(61_000);
    expect(await verdictOf(send("http://a.test/", GUARDED))).toBe("privateAddress, never");
    expect(dialed).toEqual([PUBLIC]);
  });

  test.each(PROTOCOLS)("does not lend the user's own private %s connection", async (protocol) => {
    const { site, send } = await start(() => [PRIVATE], protocol);
    const url = site.url("/", "a.test");
    const [own, during] = await Promise.all([send(url), verdictOf(send(url, GUARDED))]);
    expect(own.isPublic).toBe(false);
    expect([during, await verdictOf(send(url, GUARDED))]).toEqual(
      Array(2).fill("privateAddress, never"),
    );
    expect(site.requests).toHaveLength(1);
  });

  test("through a proxy, judges the target and not the proxy", async () => {
    const proxy = (await serveProxy()).url();
    const { send } = openClient();
    expect((await send("http://a.test/", { ...GUARDED, proxy })).isPublic).toBe(true);
    for (const host of [
      PRIVATE,
      "[::1]",
      "a.localhost",
      "intranet",
      "wiki.internal",
      "nas.local.",
    ]) {
      expect((await send(`http://${host}/`, { proxy })).isPublic).toBe(false);
      expect(await verdictOf(send(`http://${host}/`, { ...GUARDED, proxy }))).toBe(
        "privateAddress, never",
      );
    }
  });
});

describe("names", () => {
  test("under localhost are loopback without a look-up", async () => {
    const { send, dialed, resolver } = await start(() => [PUBLIC]);
    await send("http://shop.a.localhost/");
    expect(dialed[0]).toBe("127.0.0.1");
    expect(resolver).not.toHaveBeenCalled();
  });

  test("are looked up once for many connections, and again after a minute", async () => {
    const { send, resolver } = await start(() => [PUBLIC], "HTTP/1.1", { connection: "close" });
    await Promise.all([1, 2, 3].map(() => send("http://a.test/")));
    await send("http://a.test/");
    expect(resolver).toHaveBeenCalledTimes(1);
    skipAhead(61_000);
    resolver.mockImplementation(async () => failWith("EAI_AGAIN"));
    expect((await send("http://a.test/")).text, "the old answer serves").toBe("ok");
    expect(resolver).toHaveBeenCalledTimes(2);
  });

  test.each([
    ["ENOTFOUND", "never"],
    ["EAI_AGAIN", "later"],
  ])("that fail with %s say %s, which is not remembered", async (code, recovery) => {
    const { send, resolver } = await start(() => [PUBLIC]);
    resolver.mockImplementationOnce(async () => failWith(code));
    expect(await verdictOf(send("http://a.test/"))).toBe(`dns, ${recovery}`);
    expect((await send("http://a.test/")).text).toBe("ok");
  });

  test("that never resolve time out", async () => {
    const { send } = openClient({ resolver: () => new Promise(() => {}) });
    expect(await verdictOf(send("http://a.test/", { timeoutMs: 20 }))).toBe("timeout, later");
  });
});

describe("connecting", () => {
  test("to a closed port is refused", async () => {
    expect(await verdictOf(openClient({ connector: connectTcp }).send(await closedUrl()))).toBe(
      "refused, later",
    );
  });

  test.each(["hangs", "is unreachable"])(
    "keeps a slow address alive while the other %s",
    async (fault) => {
      const site = await serve("HTTP/1.1", answer("ok"));
      const other = new Socket();
      const connector = (address: string) => {
        if (address === PUBLIC) {
          const slow = new Socket();
          setTimeout(() => slow.connect(site.port, "127.0.0.1"), 400);
          return slow;
        }
        return fault === "hangs" ? other : other.destroy(new Error("ENETUNREACH"));
      };
      const { send } = openClient({ resolver: async () => [PUBLIC, "2001:db8::1"], connector });
      expect((await send("http://a.test/")).text).toBe("ok");
      expect(other.destroyed).toBe(true);
    },
  );

  test("moves on from a dead address, to the other family first", async () => {
    const site = await serve("HTTP/1.1", answer("ok"));
    const connector = vi.fn((address: string) =>
      address === PUBLIC ? connect(site.port, "127.0.0.1") : new Socket(),
    );
    const resolver = async () => ["2001:db8::1", "2001:db8::2", PUBLIC];
    await openClient({ resolver, connector }).send("http://a.test/");
    expect(connector.mock.calls[1]![0]).toBe(PUBLIC);
  });
});
