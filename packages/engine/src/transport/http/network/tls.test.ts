import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import type { TLSSocket } from "node:tls";
import { SetupError } from "@crawl/core";
import { tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { AUTHORITY, certify, HOSTS as hosts } from "../testing/certificates.helper.js";
import { eventually, failureOf, openClient, verdictOf } from "../testing/client.helper.js";
import { answer, listen, serve, serveRaw } from "../testing/servers.helper.js";

const issuer = AUTHORITY;
const INTERMEDIATE = certify("Intermediate", { issuer });
const LEAF = certify("Leaf", { issuer: INTERMEDIATE, hosts });

test.each([
  [/has expired/, certify("Old", { issuer, hosts, days: [-9, -1] })],
  [/not valid yet.*clock/, certify("Early", { issuer, hosts, days: [1, 9] })],
  [/for another host/, certify("Other", { issuer, hosts: ["other.test"] })],
  [/self-signed.*tls\.ca/, certify("Own", { hosts })],
  [/left out an intermediate.*tls\.ca/, LEAF],
])("a bad certificate is explained and not retried: %s", async (explanation, { key, cert }) => {
  const site = await serve("HTTP/2", answer(""), { key, cert });
  for (const host of ["a.test", "127.0.0.1"]) {
    const error = await failureOf(openClient().send(site.url("/", host)));
    expect(error.verdict).toBe("tls, never");
    expect(error.message).toMatch(explanation);
  }
  expect(site.requests).toHaveLength(0);
});

test("an authority is trusted only by the crawl that names it", async () => {
  const site = await serve("TLS", answer(""));
  await openClient().send(site.url());
  expect(await verdictOf(openClient({ ca: [] }).send(site.url()))).toBe("tls, never");
});

test("the environment cannot turn verification off", async () => {
  vi.stubEnv("NODE_TLS_REJECT_UNAUTHORIZED", "0");
  onTestFinished(() => void vi.unstubAllEnvs());
  const site = await serve("TLS", answer(""));
  expect(await verdictOf(openClient({ ca: [] }).send(site.url()))).toBe("tls, never");
  expect(site.requests).toHaveLength(0);
});

test("a missing intermediate can be supplied, in a file of several certificates", async () => {
  const site = await serve("TLS", answer("ok"), { key: LEAF.key, cert: LEAF.cert });
  const file = join(tempFolder(onTestFinished), "ca.pem");
  writeFileSync(file, AUTHORITY.cert + INTERMEDIATE.cert);
  expect((await openClient({ ca: [file] }).send(site.url())).text).toBe("ok");
});

test.each([
  "missing.pem",
  LEAF.key,
  "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----",
])("an unusable authority is refused at the start: %#", (entry) => {
  expect(() => openClient({ ca: [entry] })).toThrow(SetupError);
});

test("the server is told the host's name, without a final dot, and never an address", async () => {
  const site = await serve("TLS", ({ socket }, response) =>
    response.end(String((socket as TLSSocket).servername)),
  );
  const { send } = openClient();
  expect((await send(site.url("/", "a.test."))).text).toBe("a.test");
  expect((await send(site.url())).text).toBe("false");
});

test.each(["TLSv1.2", "TLSv1.3"])(
  "a second connection resumes the first one's %s session",
  async (maxVersion) => {
    const site = await serve(
      "TLS",
      ({ socket }, response) => {
        response
          .setHeader("connection", "close")
          .end(String((socket as TLSSocket).isSessionReused()));
      },
      { maxVersion },
    );
    const { send } = openClient();
    const isResumed = async (host: string) => (await send(site.url("/", host))).text;
    expect([
      await isResumed("a.test"),
      await isResumed("a.test"),
      await isResumed("b.test"),
    ]).toEqual(["false", "true", "false"]);
  },
);

test("a session with a bad certificate is never resumed, which would skip the check", async () => {
  const site = await serve("TLS", answer(""), { maxVersion: "TLSv1.2" });
  const { send } = openClient();
  for (const _ of [1, 2])
    expect(await verdictOf(send(site.url("/", "other.test")))).toBe("tls, never");
});

test("a port that does not speak TLS is explained", async () => {
  const site = await serve("HTTP/1.1", answer(""));
  expect(
    (await failureOf(openClient().send(site.url().replace("http", "https")))).message,
  ).toContain("Try http://");
});

test("a handshake that is dropped may pass, and one that hangs times out", async () => {
  const { send } = openClient();
  const dropping = await serveRaw("");
  expect(await verdictOf(send(dropping.url().replace("http", "https")))).toBe("connection, later");
  const silent = await listen(
    createServer((socket) => socket.resume()),
    "https",
  );
  const error = await failureOf(send(silent.url(), { timeoutMs: 80 }));
  expect(error.message).toBe("Timed out after 0.08 s, while connecting.");
  await eventually(silent.openSockets).toBe(0);
});

test.each([
  ["internal_error", 80, "tls, later"],
  ["handshake_failure", 40, "tls, never"],
])("the alert %s (%d) is %s", async (_name, alert, verdict) => {
  const record = Buffer.of(21, 3, 3, 0, 2, 2, alert);
  const server = createServer((socket) => socket.once("data", () => socket.end(record)));
  const { port } = await listen(server);
  expect(await verdictOf(openClient().send(`https://a.test:${port}/`))).toBe(verdict);
});
