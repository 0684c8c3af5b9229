import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { describe, expect, test, vi } from "vitest";
import { type clientOf, eventually, verdictOf } from "./http/testing/client.helper.js";
import {
  answer,
  cutShort,
  endless,
  type Handler,
  inTurn,
  type serve,
} from "./http/testing/servers.helper.js";
import { readBody } from "./read-body.js";
import type { BodyStream } from "./transport.js";

/** Starts a loopback site with this handler, and opens the transport under test. */
type Start = (
  handle: Handler,
) => Promise<ReturnType<typeof clientOf> & { site: Awaited<ReturnType<typeof serve>> }>;

const LIMIT = { maxBytes: 8 << 20 };

/** Gives each chunk to `onData`, and settles as the body ends. */
function drain(body: BodyStream, onData: (chunk: Buffer) => unknown) {
  return new Promise<void>((resolve, reject) =>
    body.read({ onData, onEnd: (error) => (error ? reject(error) : resolve()) }),
  );
}

/** What every `Transport` that reaches a network must do. */
export function transportContract(start: Start) {
  describe("any transport's request", () => {
    test("is not written if it is called off while connecting", async () => {
      const { site, send } = await start(answer(""));
      let isCalledOff = false;
      const sending = send(site.url("/off"), { isCalledOff: () => isCalledOff });
      isCalledOff = true;
      await expect(sending).rejects.toMatchObject({ recovery: "resend" });
      await send(site.url("/on"));
      expect(site.paths()).toEqual(["/on"]);
    });

    test("goes out as it was written, less the fragment", async () => {
      const { site, send } = await start(answer(""));
      const paths = ["/Ab", "/a%2Fb", "/x%252F", "//d/", "/s?b=1&a=%20&flag", "/q?", "/%zz|[]"];
      for (const path of paths) await send(site.url(`${path}#top`));
      expect(site.paths()).toEqual(paths);
    });

    test.each(["POST", "PUT", "DELETE", "GET"])("carries the body of a %s", async (method) => {
      const { site, send } = await start(async (request, response) =>
        response.end(await buffer(request)),
      );
      const body = randomBytes(300_000);
      expect(body.equals((await send(site.url(), { method, body })).body)).toBe(true);
      expect(site.requests[0]).toMatchObject({ method, headers: { "content-length": "300000" } });
    });

    test("is reported as sent once, and its redirect is not followed", async () => {
      const { site, send } = await start(answer("", { location: "/b" }, 302));
      const onSend = vi.fn();
      expect((await send(site.url("/a"), { onSend })).status).toBe(302);
      expect(onSend).toHaveBeenCalledOnce();
      expect(site.paths()).toEqual(["/a"]);
    });
  });

  describe("any transport's response", () => {
    test.each([
      ["HEAD", 200],
      ["GET", 204],
      ["GET", 304],
    ])("to %s with status %i has no body, whatever its headers say", async (method, status) => {
      const { site, send } = await start(answer("", { "content-encoding": "gzip" }, status));
      expect(await send(site.url(), { method })).toMatchObject({ status, text: "" });
      expect(await send(site.url(), { method })).toMatchObject({ status, text: "" });
    });

    test("is whole when it is large", async () => {
      const body = randomBytes(6 << 20);
      const { site, send } = await start(answer(body));
      expect(body.equals((await send(site.url())).body)).toBe(true);
    });

    test.each([{}, { "content-length": "900" }])("that is cut short fails: %j", async (headers) => {
      const { site, send } = await start(inTurn(cutShort("<html>", headers), answer("whole")));
      expect(await verdictOf(send(site.url()))).toBe("connection, later");
      expect((await send(site.url())).text).toBe("whole");
    });

    test("can be declined at its headers, which stops the download", async () => {
      let hasStopped = false;
      const { site, open } = await start((request, response) => {
        response.on("close", () => (hasStopped = true));
        endless("x".repeat(65_536), { "content-type": "audio/mpeg" })(request, response);
      });
      const response = await open(site.url());
      expect(response).toMatchObject({ status: 200, headers: { "content-type": "audio/mpeg" } });
      response.body.cancel();
      await eventually(() => hasStopped).toBe(true);
    });

    test("gives its head before its body has been sent", async () => {
      let finish!: () => void;
      const { site, open } = await start((_, response) => {
        response.writeHead(201, { "x-a": "b" }).write("one ");
        finish = () => response.end("two");
      });
      const response = await open(site.url());
      expect(response).toMatchObject({ status: 201, headers: { "x-a": "b" } });
      finish();
      expect(String((await readBody(response, LIMIT)).body)).toBe("one two");
    });

    test("gives its bytes as they were sent", async () => {
      const sent = gzipSync("page");
      const { site, open } = await start(answer(sent, { "content-encoding": "gzip" }));
      const chunks: Buffer[] = [];
      await drain((await open(site.url())).body, (chunk) => chunks.push(chunk));
      expect(Buffer.concat(chunks)).toEqual(sent);
    });

    test("gives the bytes that came before a break, and then the error", async () => {
      const { site, open } = await start(cutShort("start"));
      const { body } = await open(site.url());
      await sleep(50);
      let text = "";
      expect(await verdictOf(drain(body, (chunk) => (text += String(chunk))))).toBe(
        "connection, later",
      );
      expect(text).toBe("start");
    });

    test("holds back the server while its reader is slow, and loses nothing", async () => {
      const [block, blocks] = [randomBytes(1 << 20), 96];
      const [sent, received] = [createHash("sha1"), createHash("sha1")];
      let aheadBytes = 0;
      let mostAheadBytes = 0;
      function* file() {
        for (let count = 0; count < blocks; count++) {
          sent.update(block);
          mostAheadBytes = Math.max(mostAheadBytes, (aheadBytes += block.length));
          yield block;
        }
      }
      const { site, open } = await start((_, response) =>
        Readable.from(file(), { highWaterMark: 1 }).pipe(response),
      );
      const { body } = await open(site.url(), { timeoutMs: 120_000 });
      await sleep(300);
      let isPaused = false;
      let chunks = 0;
      await drain(body, (chunk) => {
        received.update(isPaused ? "a chunk came during a pause" : chunk);
        aheadBytes -= chunk.length;
        if (chunks++ % 100 > 0) return;
        body.pause();
        isPaused = true;
        setTimeout(() => ((isPaused = false), body.resume()), chunks === 1 ? 300 : 5);
      });
      expect(received.digest("hex")).toBe(sent.digest("hex"));
      // The kernel's socket buffers take most of this.
      expect(mostAheadBytes).toBeLessThan(48 << 20);
    }, 120_000);

    test.each([10, 70_000, 140_000, 300_000])(
      "of %i bytes is whole for a late reader, though the server has hung up",
      async (size) => {
        const sent = randomBytes(size);
        const { site, open } = await start((_, response) => {
          response.writeHead(200, { "content-length": size });
          response.end(sent, () => setTimeout(() => site.sockets[0]!.end(), 20));
        });
        const response = await open(site.url());
        await sleep(100);
        expect(sent.equals((await readBody(response, LIMIT)).body)).toBe(true);
      },
    );

    test("that is cancelled while paused stops, and harms no later one", async () => {
      let closing!: Promise<unknown>;
      const flood: Handler = (request, response) => {
        closing = once(response, "close");
        endless("x".repeat(65_536))(request, response);
      };
      const { site, open, send } = await start(inTurn(flood, answer("ok")));
      const { body } = await open(site.url());
      const reader = { onData: vi.fn(() => body.pause()), onEnd: vi.fn() };
      body.read(reader);
      await eventually(() => reader.onData.mock.calls.length).toBe(1);
      await sleep(50);
      body.cancel();
      body.resume();
      await closing;
      expect((await send(site.url())).text).toBe("ok");
      expect(reader.onData).toHaveBeenCalledOnce();
      expect(reader.onEnd).not.toHaveBeenCalled();
    });

    test("fails if the transport is closed while it is read", async () => {
      const { site, open, close } = await start(endless(" "));
      const reading = verdictOf(readBody(await open(site.url()), LIMIT));
      await close();
      expect(await reading).toBe("connection, later");
    });
  });

  describe("any transport's time-out", () => {
    test("a silent server times out, and the next request is unharmed", async () => {
      const { site, send } = await start(inTurn(answer(""), () => {}, answer("ok")));
      await send(site.url());
      expect(await verdictOf(send(site.url(), { timeoutMs: 50 }))).toBe("timeout, later");
      await eventually(() => site.requests.length).toBe(2);
      expect((await send(site.url())).text).toBe("ok");
    });

    /** Sends 15 pieces over 1.5 s. */
    const paced =
      (pieceBytes: number): Handler =>
      async (_, response) => {
        response.writeHead(200, { "content-length": 15 * pieceBytes });
        for (let piece = 0; piece < 15 && !response.destroyed; piece++) {
          response.write("x".repeat(pieceBytes));
          await sleep(100);
        }
        response.end();
      };

    test("a body that flows well outlasts it, and one that drips does so only for a patient reader", async () => {
      const { site, send, open } = await start((request, response) =>
        paced(Number(request.url!.slice(1)))(request, response),
      );
      const options = { timeoutMs: 1000 };
      const patiently = async () => {
        const { body } = await open(site.url("/1"), options);
        return new Promise((onEnd) => body.read({ isPatient: true, onData() {}, onEnd }));
      };
      const [flowing, dripping, patientError] = await Promise.all([
        send(site.url("/20000"), options),
        verdictOf(send(site.url("/1"), options)),
        patiently(),
      ]);
      expect([flowing.text.length, dripping, patientError]).toEqual([
        300_000,
        "timeout, later",
        undefined,
      ]);
    });

    test("a time-out beyond the range of timers is no time-out at once", async () => {
      const { site, send } = await start((_, response) => setTimeout(() => response.end("ok"), 20));
      expect((await send(site.url(), { timeoutMs: 2 ** 40 })).text).toBe("ok");
    });
  });
}
