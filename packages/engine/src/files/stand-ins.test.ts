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

test("text is refused with no earlier file too, unless acceptTypes names it", async () => {
  const site = await serve("HTTP/1.1", labelled("text/plain", "Tea"));
  const { run, request, digests } = disk();
  expect((await run(site.url("/a.pdf"))).kinds).toEqual(["blocked"]);
  await run([request(site.url("/a.pdf"), { acceptTypes: ["text/plain"] })]);
  expect(digests()).toEqual([sha256("Tea")]);
});
