import { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { SocketBudget } from "./connections/socket-budget.js";
import { transportContract } from "../transport.contract.js";
import { MAX_HEADER_BYTES, MAX_URL_LENGTH } from "../limits.js";
import { eventually, failureOf, openClient, verdictOf } from "./testing/client.helper.js";
import {
  answer,
  cutShort,
  endless,
  type Handler,
  inTurn,
  PROTOCOLS,
  serve,
} from "./testing/servers.helper.js";

describe.each(PROTOCOLS)("over %s", (protocol) => {
  async function start(handle: Handler, options = {}) {
    return { site: await serve(protocol, handle), ...openClient(options) };
  }

  transportContract(start);

  describe("a request", () => {
    test("is answered in the protocol that the server offers", async () => {
      const { site, send } = await start(answer("hello", { "set-cookie": ["a=1", "b=2"] }, 201));
      const response = await send(site.url());
      expect(response).toMatchObject({ status: 201, text: "hello", wireBytes: 5, isPublic: false });
      expect(response.headers["set-cookie"]).toEqual(["a=1", "b=2"]);
      expect(Object.keys(response.headers)).not.toContain(":status");
      expect(site.requests[0]!.httpVersion).toBe(protocol === "HTTP/2" ? "2.0" : "1.1");
    });

    test("gives the length of an empty POST, which many servers insist on", async () => {
      const { site, send } = await start(answer(""));
      await send(site.url(), { method: "POST" });
      expect(site.requests[0]!.headers["content-length"]).toBe("0");
    });

    test("leaves the connection's own headers to the transport", async () => {
      const { site, send } = await start(answer("ok"));
      const headers = { connection: "upgrade", "content-length": "7", te: "gzip", "x-a": "\xe9" };
      expect((await send(site.url(), { headers })).text).toBe("ok");
      expect(site.requests[0]!.headers["x-a"]).toBe("\xe9");
    });

    test("turns the URL's userinfo into Authorization", async () => {
      const { site, send } = await start(answer(""));
      await send(site.url("/", "me:p%40ss@127.0.0.1"));
      expect(site.requests[0]!.headers.authorization).toBe(`Basic ${btoa("me:p@ss")}`);
    });

    test("is refused unsent if a header could split it", async () => {
      const { site, send } = await start(answer(""));
      const error = await failureOf(send(site.url(), { headers: { "x-key": "secret\r\nx: 1" } }));
      expect(error.verdict).toBe("protocol, never");
      expect(error.message).not.toContain("secret");
      expect(site.sockets).toHaveLength(0);
    });

    test("is stamped once, after the look-up and before it arrives", async () => {
      const order: string[] = [];
      const resolver = async () => (await sleep(20), order.push("resolved"), ["127.0.0.1"]);
      const { site, send } = await start((_, response) => (order.push("arrived"), response.end()), {
        resolver,
      });
      await send(site.url("/", "a.test"), { onSend: () => order.push("sent") });
      expect(order).toEqual(["resolved", "sent", "arrived"]);
    });
  });

  describe("a response", () => {
    test("may follow early hints", async () => {
      const { site, send } = await start((_, response) => {
        response.writeEarlyHints({ link: "</a.css>; rel=preload" });
        response.end("page");
      });
      expect(await send(site.url())).toMatchObject({ status: 200, text: "page" });
    });

    test("may end in trailers", async () => {
      const { site, send } = await start((_, response) => {
        response.write("page");
        response.addTrailers({ "server-timing": "db" });
        response.end();
      });
      expect((await send(site.url())).text).toBe("page");
    });

    test("may have headers that are named like an object's members", async () => {
      const { site, fetch } = await start(answer("ok", { constructor: "a", ["__proto__"]: "b" }));
      const { text, headers } = await fetch(site.url());
      expect([text, headers.constructor]).toEqual(["ok", "a"]);
    });

    test("keeps each byte of a header", async () => {
      const { site, send } = await start(answer(Buffer.alloc(1), { location: "/caf\xc3\xa9" }));
      expect((await send(site.url())).headers.location).toBe("/caf\xc3\xa9");
    });

    test.each([200, 404, 503])("with status %i is decompressed", async (status) => {
      const body = brotliCompressSync("page ".repeat(100));
      const { site, send } = await start(answer(body, { "content-encoding": "br" }, status));
      expect(await send(site.url())).toMatchObject({
        text: "page ".repeat(100),
        wireBytes: body.length,
      });
    });

    test.each([
      ["is cut short", cutShort("moved", { location: "/b" }, 302)],
      ["never ends", endless(" ", { location: "/b" }, 302)],
      [
        "is not what its label says",
        answer("\x1f\x00", { location: "/b", "content-encoding": "br" }, 302),
      ],
    ])("that redirects stands even if its body %s", async (_, handle) => {
      const { site, send } = await start(handle);
      expect(await send(site.url(), { timeoutMs: 600_000 })).toMatchObject({
        status: 302,
        headers: { location: "/b" },
      });
    });
  });

  describe("limits", () => {
    test("the time-out covers a body that drips for ever", async () => {
      const { site, send } = await start(endless(" "));
      expect(await verdictOf(send(site.url(), { timeoutMs: 150 }))).toBe("timeout, later");
      await eventually(site.openSockets).toBe(0);
    });

    test.each([
      ["declared", endless(" ", { "content-length": "100001" })],
      ["endless", endless("x".repeat(65_536))],
      ["compressed", answer(gzipSync(Buffer.alloc(100_001)), { "content-encoding": "gzip" })],
    ])("a body that is too large fails for good: %s", async (_, handle) => {
      const { site, send } = await start(handle);
      const error = await failureOf(send(site.url(), { maxBytes: 100_000 }));
      expect(error.verdict).toBe("tooLarge, never");
      expect(error.message).toContain("maxResponseSize");
    });

    test("a body of exactly the cap passes", async () => {
      const { site, send } = await start(answer("12345", { "content-length": "5" }));
      expect((await send(site.url(), { maxBytes: 5 })).text).toBe("12345");
    });

    test("a body can be truncated at the cap instead", async () => {
      const { site, send } = await start(endless("abc"));
      expect((await send(site.url(), { maxBytes: 7, truncate: true })).text).toBe("abcabca");
    });

    const headersOf = (count: number, size: number) =>
      Object.fromEntries(
        Array.from({ length: count }, (_, index) => [`x-${index}`, "a".repeat(size)]),
      );

    test.each([
      [1, 40_000],
      [4, 50_000],
      [1000, 100],
    ])("%i headers of %i bytes are read", async (count, size) => {
      const { site, fetch } = await start(answer("ok", headersOf(count, size)));
      expect((await fetch(site.url())).headers).toMatchObject(headersOf(count, size));
    });

    test("headers past the limit fail for good", async () => {
      const { site, fetch } = await start(answer("ok", headersOf(10, MAX_HEADER_BYTES / 8)));
      expect(await verdictOf(fetch(site.url()))).toBe("tooLarge, never");
    });

    test("a long URL is sent, and one past the limit is not", async () => {
      const { site, send } = await start(answer("ok"));
      expect((await send(site.url(`/${"a".repeat(20_000)}`))).text).toBe("ok");
      expect(await verdictOf(send(site.url(`/${"a".repeat(MAX_URL_LENGTH)}`)))).toBe(
        "tooLarge, never",
      );
      expect(site.requests).toHaveLength(1);
    });
  });

  describe("connections", () => {
    test("one serves requests that follow each other, at once or after a pause", async () => {
      const { site, send } = await start(answer("ok"));
      for (const pauseMs of [0, 0, 0, 50, 0]) {
        await send(site.url());
        if (pauseMs) await sleep(pauseMs);
      }
      expect(site.sockets).toHaveLength(1);
    });

    test("no request queues behind another", async () => {
      const held: (() => void)[] = [];
      const { site, send } = await start(({ url }, response) => {
        if (held.push(() => response.end(url)) === 12) for (const end of held) end();
      });
      const paths = Array.from({ length: 12 }, (_, index) => `/${index}`);
      const responses = await Promise.all(paths.map((path) => send(site.url(path))));
      expect(responses.map(({ text }) => text)).toEqual(paths);
      expect(site.sockets).toHaveLength(protocol === "HTTP/2" ? 1 : 12);
    });

    test("an idle one is let go", async () => {
      const site = await serve(protocol, answer("ok"), { keepAliveTimeout: 0 });
      await openClient({ idleMs: 50 }).send(site.url());
      await eventually(site.openSockets).toBe(0);
    });

    test("only so many stay idle, over all hosts", async () => {
      const site = await serve(protocol, answer("ok"), { keepAliveTimeout: 0 });
      const { send } = openClient({ sockets: new SocketBudget(2) });
      for (const host of ["a.test", "b.test", "a.localhost", "b.localhost"])
        await send(site.url("/", host));
      await eventually(site.openSockets).toBe(2);
    });

    const drop = (site: { sockets: { destroy(): void }[] }) =>
      site.sockets.forEach((socket) => socket.destroy());

    test("one that the server closed while it was idle costs nothing", async () => {
      const { site, fetch } = await start(answer("ok"));
      for (const pauseMs of [0, 1, 20, 0]) {
        expect((await fetch(site.url())).text).toBe("ok");
        drop(site);
        if (pauseMs) await sleep(pauseMs);
      }
      expect(site.requests).toHaveLength(4);
    });

    test.each([
      ["GET", "resend"],
      ["POST", "later"],
    ])(
      "a used one that drops a %s says %s, and nothing is sent unasked",
      async (method, recovery) => {
        const { site, send } = await start(inTurn(answer(""), () => drop(site), answer("ok")));
        await send(site.url());
        expect(await verdictOf(send(site.url(), { method }))).toBe(`connection, ${recovery}`);
        await sleep(20);
        expect(site.requests).toHaveLength(2);
        expect((await send(site.url(), { method })).text).toBe("ok");
      },
    );

    test("a new one that drops a request is the site's fault", async () => {
      const { site, fetch } = await start(() => drop(site));
      expect(await verdictOf(fetch(site.url()))).toBe("connection, later");
    });

    test("closing fails what is in flight, and lets go of every socket", async () => {
      const { site, send, close } = await start(inTurn(answer(""), () => {}));
      await send(site.url("/", "a.test"));
      const held = verdictOf(send(site.url()));
      await eventually(() => site.requests.length).toBe(2);
      const connecting = verdictOf(send(site.url("/", "b.test")));
      await close();
      const verdicts = await Promise.all([held, connecting, verdictOf(send(site.url()))]);
      expect(new Set(verdicts)).toEqual(new Set(["connection, later"]));
      await eventually(site.openSockets).toBe(0);
    });
  });
});

test("a request is stamped only once it is written, so that a pause cannot shorten the next gap", async () => {
  const site = await serve("HTTP/1.1", answer(""));
  const write = vi.spyOn(Socket.prototype, "write");
  onTestFinished(() => write.mockRestore());
  let wasWritten;
  const onSend = () =>
    (wasWritten = write.mock.calls.some(([text]) => String(text).startsWith("GET")));
  await openClient().send(site.url(), { onSend });
  expect(wasWritten).toBe(true);
});
