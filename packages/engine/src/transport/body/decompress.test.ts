import { randomBytes } from "node:crypto";
import zlib, {
  brotliCompressSync as brotli,
  deflateRawSync,
  deflateSync,
  gzipSync,
} from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openClient, verdictOf } from "../http/testing/client.helper.js";
import { answer, serve } from "../http/testing/servers.helper.js";
import { TransportError } from "../transport.js";
import { decompress } from "./decompress.js";

const PAGE = `<html>${Array.from({ length: 60 }, (_, n) => `<p>Paragraph ${n * n}</p>`).join("")}</html>`;
/** The page, as `zstd -19` writes it. */
const ZSTD = Buffer.from(
  "KLUv/QRoXQUAUosbE6CrA5xlD6Tfwqxt0047xYqqQwREojRIwGT/lHt4UHfOqiVP6L4hzt6ptWRR158qJ19g+nYW2a6fKkty7MhvRSenqnAB9ReqyInezLun0hFqX3Wb3cjkl39QzzKXYBiALAZzGIxREMtAJEqDDAE8qBFAbJ77b7DjpAMRJASfEITpB8JC8xyAgtg7Klga+U+Z3VJVlKD2l0U3SSF7pBMbgEzBLJWBtbYqq67qBw==",
  "base64",
);
const GZIP = gzipSync(PAGE);
const FLUSHED = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
const QUICK = { params: { [zlib.constants.BROTLI_PARAM_QUALITY]: 2 } };

const bytes = (...parts: (string | number[] | Uint8Array)[]) =>
  Buffer.concat(parts.map((part) => Buffer.from(part as string)));

/** A zstd frame of run-length blocks, each 128 KiB of spaces. */
function zstdSpaces(blocks: number, windowByte = 0x58) {
  const block = (isLast: boolean) => [isLast ? 3 : 2, 0, 0x10, 0x20];
  const all = Array.from({ length: blocks }, (_, index) => block(index === blocks - 1));
  return bytes([0x28, 0xb5, 0x2f, 0xfd, 0, windowByte], all.flat());
}

async function fetchAs(
  coding: string | undefined,
  body: string | Buffer,
  exchange = {},
  type = "text/html",
) {
  const headers = { "content-type": type, ...(coding && { "content-encoding": coding }) };
  const site = await serve("HTTP/1.1", answer(body, headers));
  return openClient().send(site.url(), exchange);
}

function decode(coding: string, body: Buffer) {
  const limit = { maxBytes: 1 << 20, truncate: false, isPartial: false };
  return decompress(body, { "content-encoding": coding }, limit);
}

test.each<[string, string | undefined, string | Buffer]>([
  ["gzip", "gzip", GZIP],
  ["gzip by its old name, in capitals", "X-GZIP", GZIP],
  ["deflate", "deflate", deflateSync(PAGE)],
  ["deflate without its zlib header", "deflate", deflateRawSync(PAGE)],
  ["deflate without its checksum", "deflate", deflateSync(PAGE).subarray(0, -4)],
  ["brotli", "br", brotli(PAGE)],
  ["zstd", "zstd", ZSTD],
  ["zstd after a skippable frame", "zstd", bytes([0x50, 0x2a, 0x4d, 0x18, 1, 0, 0, 0, 9], ZSTD)],
  ["two codings", "gzip, br", brotli(GZIP)],
  ["two codings, listed in the wrong order", "br, gzip", brotli(GZIP)],
  ["gzip twice, labelled once", "gzip", gzipSync(GZIP)],
  ["gzip once, labelled twice", "gzip, gzip", GZIP],
  ["gzip with no label", undefined, GZIP],
  ["gzip among made-up codings", "identity, gzip, utf-8", GZIP],
  ["gzip in two members", "gzip", bytes(gzipSync(PAGE.slice(0, 99)), gzipSync(PAGE.slice(99)))],
  [
    "gzip with a file name",
    "gzip",
    bytes([0x1f, 0x8b, 8, 8, 0, 0, 0, 0, 0, 3], "a\0", GZIP.subarray(10)),
  ],
  ["gzip without its trailer", "gzip", GZIP.subarray(0, -8)],
  ["gzip with a wrong checksum", "gzip", bytes(GZIP.subarray(0, -8), "12345678")],
  ["gzip that was flushed and never closed", "gzip", gzipSync(PAGE, FLUSHED)],
  ["gzip with text appended", "gzip", bytes(GZIP, "<!-- cached -->")],
  ["gzip after stray blank lines", "gzip", bytes("\r\n\n", GZIP)],
  ["gzip after a stray byte order mark", "gzip", bytes("\ufeff", GZIP)],
  ["deflate with text appended", "deflate", bytes(deflateSync(PAGE), "<!-- cached -->")],
  ["brotli with text appended", "br", bytes(brotli(PAGE), "<!-- cached -->")],
  ["zstd with text appended", "zstd", bytes(ZSTD, "<!-- cached -->")],
  ["gzip labelled deflate", "deflate", GZIP],
  ["gzip labelled br", "br", GZIP],
  ["deflate labelled gzip", "gzip", deflateSync(PAGE)],
  ["brotli labelled gzip", "gzip", brotli(PAGE)],
  ...["gzip", "deflate", "br", "zstd", "none", "UTF-8"].map((label): [string, string, string] => [
    `plain text labelled ${label}`,
    label,
    PAGE,
  ]),
])("reads %s", async (_, coding, body) => {
  expect((await fetchAs(coding, body)).text).toBe(PAGE);
});

test("reads JSON whose gzip was flushed and never closed, if it is whole", async () => {
  const fetchJson = (json: string) =>
    fetchAs("gzip", gzipSync(json, FLUSHED), {}, "application/json");
  expect((await fetchJson('[{"a":1},{"a":2}]')).text).toBe('[{"a":1},{"a":2}]');
  expect(await verdictOf(fetchJson('[{"a":1},{"a":2}'))).toBe("connection, later");
});

test("leaves a compressed file, or a falsely labelled image, as it is", async () => {
  expect((await fetchAs(undefined, GZIP, {}, "application/gzip")).body).toEqual(GZIP);
  const image = bytes([0x89], "PNG\r\n\x1a\n\0\0\0\rIHDR");
  expect((await fetchAs("gzip", image, {}, "image/png")).body).toEqual(image);
});

test.each([
  ["gzip", GZIP],
  ["deflate", deflateSync(PAGE)],
  ["deflate", deflateRawSync(PAGE)],
  ["br", brotli(PAGE)],
  ["zstd", ZSTD],
])("%s that is cut anywhere is whole or fails", async (coding, body) => {
  // Fewer bytes than a signature cannot be told from a short text.
  for (let length = 4; length < body.length; length++) {
    const outcome = await decode(coding, body.subarray(0, length)).then(
      String,
      ({ recovery }: TransportError) => recovery,
    );
    expect([PAGE, "later"], `at ${length}`).toContain(outcome);
  }
});

test("fails at data that is damaged", async () => {
  expect(await verdictOf(fetchAs("gzip", bytes(GZIP.subarray(0, 10), [7, 7, 7])))).toBe(
    "protocol, later",
  );
});

test.each([
  ["gzip", gzipSync],
  ["br", (body: Buffer) => brotli(body, QUICK)],
])("reads megabytes of %s", async (coding, compress) => {
  const body = Buffer.from(randomBytes(1 << 20).toString("hex"));
  expect(body.equals((await fetchAs(coding, compress(body))).body)).toBe(true);
});

test("reads zstd of many blocks and frames", async () => {
  expect(
    (await fetchAs("zstd", bytes(zstdSpaces(20), ZSTD))).text === " ".repeat(20 << 17) + PAGE,
  ).toBe(true);
});

const ZEROS = Buffer.alloc(16 << 20);
test.each<[string, string, () => Buffer]>([
  [
    "gzip of 1.6 GB, in two layers",
    "gzip, gzip",
    () => gzipSync(bytes(...Array(100).fill(gzipSync(ZEROS)))),
  ],
  ["deflate", "deflate", () => deflateRawSync(ZEROS)],
  ["brotli", "br", () => brotli(ZEROS, QUICK)],
  ["brotli labelled gzip", "gzip", () => brotli(ZEROS, QUICK)],
  ["zstd of 26 GB", "zstd", () => zstdSpaces(200_000)],
])("a bomb stops at the cap: %s", async (_, coding, make) => {
  expect(await verdictOf(fetchAs(coding, make(), { maxBytes: 2 << 20 }))).toBe("tooLarge, never");
});

test("refuses endless layers, and a zstd window that HTTP does not allow", async () => {
  expect(await verdictOf(fetchAs("gzip,".repeat(6), GZIP))).toBe("protocol, never");
  expect((await verdictOf(fetchAs("zstd", zstdSpaces(1, 0xa0)))).split(",")[0]).toBe("protocol");
});

test("gives the start of a compressed body that is to be truncated", async () => {
  for (const maxBytes of [150, 600]) {
    const { text } = await fetchAs("gzip", GZIP, { maxBytes, truncate: true });
    expect(text.length).toBeGreaterThan(0);
    expect(text.length).toBeLessThanOrEqual(maxBytes);
    expect(PAGE.startsWith(text)).toBe(true);
  }
});

test("any damage ends in a body within the cap, or in a failure of a known kind", async () => {
  const samples = fc.constantFrom<[string, Buffer]>(
    ["gzip", GZIP],
    ["deflate", deflateSync(PAGE)],
    ["br", brotli(PAGE)],
    ["zstd", ZSTD],
  );
  const edits = fc.array(fc.tuple(fc.nat(200), fc.nat(255)), { maxLength: 4 });
  const property = fc.asyncProperty(samples, edits, async ([coding, sample], changes) => {
    const body = Buffer.from(sample);
    for (const [at, byte] of changes) body[at] = byte;
    await decode(coding, body).then(
      ({ length }) => expect(length).toBeLessThanOrEqual(1 << 20),
      (error) => expect(error).toBeInstanceOf(TransportError),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

test.each([0, 10, 1 << 20, 2 ** 32 - 1])(
  "gzip that states a size of %i is read whole",
  async (size) => {
    const body = Buffer.from(GZIP);
    body.writeUInt32LE(size, body.length - 4);
    expect(String(await decode("gzip", body))).toBe(PAGE);
  },
);
