import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { inTurn, serve } from "../transport/http/testing/servers.helper.js";
import { bytesOf, disk, file, sha256 } from "./file-site.helper.js";

const GOOD = bytesOf("good");
const labelled = (type, body, headers = {}) =>
  file(Buffer.from(body), { headers: { "content-type": type, ...headers } });

test.each([
  ["/a.pdf", "application/json", '{"error":"session expired"}'],
  ["/a.pdf", "text/plain; charset=utf-8", "Too many downloads"],
  ["/a.jpg", "text/html", "Zugriff für Sie gesperrt"],
  ["/a.tar.gz", "application/xml", "<Error>AccessDenied</Error>"],
  ["/a.zip", "text/plain", ""],
  ["/get?id=7", "text/plain", "Too many downloads"],
  ["/a.pdf", "application/pdf", "Error: could not render the report"],
  ["/a.zip", "application/octet-stream", "Too many downloads"],
  ["/get?id=7", "image/png", "Too many downloads"],
  ["/a.pdf", "application/pdf", ""],
])("%s is left alone when the server sends %s: %s", async (path, type, body) => {
  const site = await serve("HTTP/1.1", inTurn(file(GOOD), labelled(type, body)));
  const { run, nightly, digests } = disk();
  await run(site.url(path), nightly);
  const { kinds } = await run(site.url(path), nightly);
  expect([kinds, digests()]).toEqual([["blocked"], [sha256(GOOD)]]);
});

test.each([
  ["/a.zip", "text/plain", GOOD, {}],
  ["/large.zip", "text/plain", bytesOf("large", 2 << 20), {}],
  ["/a.pdf", "text/plain", "%PDF-1.4 all in ASCII", {}],
  ["/a.json", "application/json", "{}", {}],
  ["/a.ts", "text/plain", "export {};", {}],
  ["/a.json.gz", "application/json", gzipSync("{}"), { "content-encoding": "gzip" }],
])("%s is saved though it comes as %s", async (path, type, body, headers) => {
  const site = await serve("HTTP/1.1", labelled(type, body, headers));
  const { run, digests } = disk();
  await run(site.url(path));
  expect(digests()).toEqual([sha256(body)]);
});

test.each([
  ["/a.pdf", "application/pdf", "Out of memory", {}],
  ["/a.pdf", "application/pdf", gzipSync("Out of memory"), { "content-encoding": "gzip" }],
  ["/get?id=7", "application/octet-stream", "Out of memory", {}],
])(
  "%s is left alone with no saved job too, until a PDF comes",
  async (path, type, body, headers) => {
    const versions = [
      labelled(type, "%PDF-1"),
      labelled(type, body, headers),
      labelled(type, "%PDF-2"),
    ];
    const site = await serve("HTTP/1.1", inTurn(...versions));
    const { run, digests } = disk();
    await run(site.url(path));
    expect([(await run(site.url(path))).kinds, digests()]).toEqual([
      ["blocked"],
      [sha256("%PDF-1")],
    ]);
    await run(site.url(path));
    expect(digests()).toEqual([sha256("%PDF-2")]);
  },
);

test.each(["<html>Log in", '{"error":"expired"}'])(
  "%s is no PDF, whatever its label",
  async (body) => {
    const site = await serve("HTTP/1.1", labelled("application/pdf", body));
    const { run, request, digests } = disk();
    const acceptTypes = ["application/pdf"];
    expect((await run([request(site.url("/a.pdf"), { acceptTypes })])).kinds).toEqual(["blocked"]);
    await run([request(site.url("/a.pdf"), { acceptTypes: [...acceptTypes, "text/plain"] })]);
    expect(digests()).toEqual([sha256(body)]);
  },
);

test("text is refused with no earlier file too, unless acceptTypes names it", async () => {
  const site = await serve("HTTP/1.1", labelled("text/plain", "Tea"));
  const { run, request, digests } = disk();
  expect((await run(site.url("/a.pdf"))).kinds).toEqual(["blocked"]);
  await run([request(site.url("/a.pdf"), { acceptTypes: ["text/plain"] })]);
  expect(digests()).toEqual([sha256("Tea")]);
});
