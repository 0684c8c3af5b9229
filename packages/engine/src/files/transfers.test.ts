import { existsSync, utimesSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  answer,
  endless,
  inTurn,
  redirect,
  routes,
  serve,
} from "../transport/http/testing/servers.helper.js";
import { bytesOf, disk, file, Saver, type Serving, sha256 } from "./file-site.helper.js";

const [OLD, NEW] = [bytesOf("old"), bytesOf("new")];
const DATE = "Tue, 01 Jan 2019 00:00:00 GMT";
/** A break then ends the run, so the next run stands for the retry, with no backoff to wait for. */
const ONCE = { settings: { maxAttempts: 1 } };
const LOGIN = answer("<!doctype html><title>Log in</title>");

describe("a transfer that breaks", () => {
  test("has its part removed by a later run, once nothing has been added for weeks", async () => {
    const broken = await serve("HTTP/1.1", file(OLD, { cutAfter: 70_000 }));
    const good = await serve("HTTP/1.1", file(NEW));
    const { run, names, saveTo } = disk();
    const age = (some) => some.forEach((name) => utimesSync(saveTo + name, 1, 1));
    await run(broken.url("/old.bin"), ONCE);
    writeFileSync(`${saveTo}mine.part`, "");
    const abandoned = names().filter((name) => name !== "mine.part");
    await run(broken.url("/recent.bin"), ONCE);
    const kept = names().filter((name) => !abandoned.includes(name));
    expect([abandoned.length, kept.length]).toEqual([2, 3]);
    age([...abandoned, "mine.part", ...kept.filter((name) => name.endsWith(".json"))]);
    await run(good.url("/z.bin"));
    expect(names()).toEqual([...kept, expect.stringMatching(/^z-/)]);
  });

  test.each(["HTTP/1.1", "HTTP/2"] as const)(
    "carries on however often, over %s",
    async (protocol) => {
      const site = await serve(protocol, file(OLD, { cutAfter: 70_000 }));
      const { run, digests } = disk();
      const { items } = await run(site.url("/a.bin"), { settings: { maxAttempts: 3 } });
      expect(items).toMatchObject([
        { bytes: OLD.length, sha256: sha256(OLD), status: 200, bodyBytes: 0 },
      ]);
      expect(digests()).toEqual([sha256(OLD)]);
      const ranges = site.requests.map(({ headers }) => headers.range);
      expect(ranges).toEqual([undefined, "bytes=70000-", "bytes=140000-"]);
    },
  );

  test("has no name until it is whole, and leaves nothing if it cannot be carried on", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({
        "/a.bin": file(OLD, { cutAfter: 9 }),
        "/b.bin": file(OLD, { cutAfter: 9, headers: {} }),
      }),
    );
    const { run, names } = disk();
    await run(site.url("/b.bin"), ONCE);
    expect(names()).toEqual([]);
    expect((await run(site.url("/a.bin"), ONCE)).kinds).toEqual(["connection"]);
    expect(names().map((name) => name.replace(/[\da-f]{32}/, ""))).toEqual([
      ".crawl-.part",
      ".crawl-.part.json",
    ]);
  });

  const dated = { "last-modified": DATE };
  const weak = { etag: 'W/"1"', ...dated };
  const justNow = { ...dated, date: DATE };
  test.each<[string, Serving, Buffer, Serving, (string | undefined)[]]>([
    ["it has a date", { headers: dated }, OLD, { headers: dated }, ["50000"]],
    ["it comes in pieces", {}, OLD, { mostBytes: 100_000 }, ["50000", "150000"]],
    ["the server ignores Range", {}, OLD, { ignores: ["range"] }, ["50000"]],
    ["it has changed", {}, NEW, {}, ["50000"]],
    [
      "it has changed, and If-Range is ignored",
      {},
      NEW,
      { ignores: ["if-range"] },
      ["50000", undefined],
    ],
    [
      "the 206 has no validator",
      {},
      NEW,
      { ignores: ["if-range"], headers: {} },
      ["50000", undefined],
    ],
    ["it has shrunk", {}, NEW.subarray(0, 9), { ignores: ["if-range"] }, ["50000", undefined]],
    [
      "only its size has changed",
      { headers: dated },
      NEW.subarray(9),
      { headers: dated },
      ["50000", undefined],
    ],
    ["its ETag is weak", { headers: weak }, NEW, { headers: weak }, [undefined]],
    [
      "its date was the moment of sending",
      { headers: justNow },
      NEW,
      { headers: justNow },
      [undefined],
    ],
  ])("ends as one whole version when %s", async (_, first, body, second, starts) => {
    const site = await serve(
      "HTTP/1.1",
      inTurn(file(OLD, { ...first, cutAfter: 50_000 }), file(body, second)),
    );
    const { run, digests } = disk();
    await run(site.url("/a.bin"), ONCE);
    const { items } = await run(site.url("/a.bin"), ONCE);
    expect([items[0].sha256, ...digests()]).toEqual([sha256(body), sha256(body)]);
    expect(site.requests.slice(1).map(({ headers }) => headers.range?.slice(6, -1))).toEqual(
      starts,
    );
  });

  test("keeps its bytes through an outage and a login page", async () => {
    const site = await serve(
      "HTTP/1.1",
      inTurn(file(OLD, { cutAfter: 50_000 }), answer("", {}, 500), LOGIN, file(OLD)),
    );
    const { run, digests } = disk();
    const kinds = [];
    for (let night = 0; night < 4; night++)
      kinds.push(...(await run(site.url("/a.zip"), ONCE)).kinds);
    expect(kinds).toEqual(["connection", "status", "blocked"]);
    expect([site.requests[3]!.headers.range, digests()]).toEqual(["bytes=50000-", [sha256(OLD)]]);
  });

  test("asks the first URL again when a signed one has expired", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({
        "/get/a.bin": inTurn(redirect("/blob?sig=1"), redirect("/blob?sig=2")),
        "/blob?sig=1": inTurn(file(OLD, { cutAfter: 50_000 }), answer("", {}, 403)),
        "/blob?sig=2": file(OLD),
      }),
    );
    const { run, names, digests } = disk();
    await run(site.url("/get/a.bin"));
    expect([names(), digests()]).toEqual([[expect.stringMatching(/^a-\w+\.bin$/)], [sha256(OLD)]]);
    expect(site.requests.at(-1)!.headers.range).toBe("bytes=50000-");
  });

  test("is given up if it starts over each time that it has got further", async () => {
    let sent = 0;
    const site = await serve("HTTP/1.1", (request, response) =>
      file(OLD, { cutAfter: 9, headers: { etag: `"${sent++ >> 1}"` } })(request, response),
    );
    const { kinds } = await disk().run(site.url("/a.bin"), { settings: { maxAttempts: 3 } });
    expect([kinds, sent]).toEqual([["connection"], 5]);
  });

  test("is given up if it never gets further", async () => {
    const site = await serve("HTTP/1.1", file(OLD, { cutAfter: 50_000, ignores: ["range"] }));
    const { kinds } = await disk().run(site.url("/a.bin"), { settings: { maxAttempts: 2 } });
    expect([kinds, site.requests.length]).toEqual([["connection"], 2]);
  });
});

describe("compression that was not asked for", () => {
  const GZIPPED = gzipSync(OLD);
  test.each([
    ["/a.csv", "gzip", GZIPPED, OLD],
    ["/a.csv", "br", brotliCompressSync(OLD.subarray(0, 999)), OLD.subarray(0, 999)],
    ["/a.csv", "deflate", deflateSync(OLD), OLD],
    ["/mislabelled.csv", "gzip", OLD, OLD],
    ["/a.tar.gz", "gzip", GZIPPED, GZIPPED],
    ["/twice.tar.gz", "gzip", gzipSync(GZIPPED), GZIPPED],
  ])("%s as %s is carried on and decoded", async (path, coding, sent, expected) => {
    const headers = { etag: '"1"', "content-encoding": coding };
    const site = await serve(
      "HTTP/1.1",
      inTurn(file(sent, { headers, cutAfter: 500 }), file(sent, { headers })),
    );
    const { run, digests } = disk();
    await run(site.url(path), ONCE);
    const { items } = await run(site.url(path));
    expect(items).toMatchObject([{ bytes: expected.length, sha256: sha256(expected) }]);
    expect(digests()).toEqual([sha256(expected)]);
    expect(site.requests[1]!.headers).toMatchObject({
      "accept-encoding": "identity",
      range: "bytes=500-",
    });
  });
});

describe("limits", () => {
  test("the size is bounded by the request, and not by the spider", async () => {
    const site = await serve(
      "HTTP/1.1",
      routes({
        "/declared": file(OLD),
        "/endless": endless("x".repeat(65_536)),
        "/bomb": file(gzipSync(Buffer.alloc(1 << 20)), { headers: { "content-encoding": "gzip" } }),
        "/huge": endless("x", { "content-length": 2 ** 34 + 1 }),
      }),
    );
    const { run, request, names } = disk();
    const capped = ["/declared", "/endless", "/bomb"].map((path) =>
      request(site.url(path), { maxResponseSize: 100_000 }),
    );
    expect((await run([...capped, request(site.url("/huge"))])).kinds).toEqual(
      Array(4).fill("tooLarge"),
    );
    expect(names()).toEqual([]);
    const settings = { maxResponseSize: 10, acceptTypes: ["text/html"] };
    expect((await run(site.url("/declared"), { settings })).items).toHaveLength(1);
  });

  test("silence times out", async () => {
    const site = await serve("HTTP/1.1", (_, response) => response.write("x"));
    const { errors } = await disk().run(site.url(), { settings: { maxAttempts: 1, timeout: 0.3 } });
    expect(errors).toMatchObject([{ kind: "timeout" }]);
  });

  test("a full disk ends the run though the spider catches errors, and the next run carries on", async () => {
    const site = await serve("HTTP/1.1", file(OLD));
    const { run, request, root, nightly, digests } = disk();
    class Catching extends Saver {
      override async onStart() {
        await this.fetch(request(site.url("/a.bin"))).catch(() => {});
      }
    }
    const handle = await open(root);
    onTestFinished(() => handle.close());
    const full = Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC" });
    const writev = vi.spyOn(Object.getPrototypeOf(handle), "writev").mockRejectedValue(full);
    const { reason, error } = await run(new Catching([]), nightly).finally(() =>
      writev.mockRestore(),
    );
    expect([reason, error?.message]).toEqual([
      "failed",
      expect.stringMatching(/files\/: ENOSPC.*disk is full/),
    ]);
    await run(new Catching([]), nightly);
    expect(digests()).toEqual([sha256(OLD)]);
  });

  test("a path that cannot be used fails only its own request, unsent", async () => {
    const site = await serve("HTTP/1.1", file(OLD));
    const { run, request, root } = disk();
    writeFileSync(`${root}/taken`, "");
    const places = [`${root}/taken/a.bin`, `${root}/${"x".repeat(300)}/`, `${root}/fine.bin`];
    const { reason, kinds } = await run(places.map((saveTo) => request(site.url(), { saveTo })));
    expect([reason, kinds, site.requests.length]).toEqual(["finished", ["spider", "spider"], 1]);
    expect(existsSync(`${root}/fine.bin`)).toBe(true);
  });
});
