import http from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { findProgram } from "crawl-testkit";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { SERVER } from "../transport/http/testing/certificates.helper.js";
import { CookieJars } from "./cookie-jars.js";

const HOUR_MS = 3_600_000;
const [TLS, PLAIN] = ["https://www.shop.test", "http://www.shop.test"];
const inHours = (hours: number) => new Date(Date.now() + hours * HOUR_MS).toUTCString();
const flood = (attributes = "") => Array.from({ length: 180 }, (_, n) => `t${n}=1${attributes}`);

/** A page to go to, the cookies that it sets, and its `Date`. */
type Step = [url: string, lines: string[], date?: string];

/** The steps, and then the `sid` cookies that the last page is sent. */
const CASES: Record<string, [Step[], string, string[]]> = {
  "a host's deletion of its domain's cookie": [
    [[TLS, ["sid=1; Domain=www.shop.test", "sid=; Max-Age=0"]]],
    TLS,
    ["sid=1"],
  ],
  "a domain's deletion of its host's cookie": [
    [[TLS, ["sid=1", "sid=; Domain=www.shop.test; Max-Age=0"]]],
    TLS,
    ["sid=1"],
  ],
  "one name for the host and for its domain": [
    [
      [TLS, ["sid=1"]],
      [TLS, ["sid=2; Domain=www.shop.test"]],
    ],
    TLS,
    ["sid=1", "sid=2"],
  ],
  "an address as the domain": [
    [["http://127.0.0.1", ["sid=1; Domain=127.0.0.1", "sid=2"]]],
    "http://127.0.0.1",
    ["sid=2"],
  ],
  "http sets a Secure cookie's name": [
    [
      [TLS, ["sid=1; Secure"]],
      [PLAIN, ["sid=2"]],
    ],
    TLS,
    ["sid=1"],
  ],
  "http deletes it": [
    [
      [TLS, ["sid=1; Secure"]],
      [PLAIN, ["sid=; Max-Age=0"]],
    ],
    TLS,
    ["sid=1"],
  ],
  "http hides it, by path or domain": [
    [
      [TLS, ["sid=1; Secure"]],
      [PLAIN, ["sid=2; Path=/a", "sid=3; Domain=shop.test"]],
    ],
    `${TLS}/a`,
    ["sid=1"],
  ],
  "http sets its name on a wider path": [
    [
      [TLS, ["sid=1; Secure; Path=/a"]],
      [PLAIN, ["sid=2"]],
    ],
    `${TLS}/a`,
    ["sid=1", "sid=2"],
  ],
  "https replaces it": [
    [
      [TLS, ["sid=1; Secure"]],
      [TLS, ["sid=2"]],
    ],
    PLAIN,
    ["sid=2"],
  ],
  "a clock that is behind": [
    [[TLS, [`sid=1; Expires=${inHours(-0.5)}`], inHours(-1)]],
    TLS,
    ["sid=1"],
  ],
  "a deletion by a clock that is ahead": [
    [
      [TLS, ["sid=1"]],
      [TLS, [`sid=2; Expires=${inHours(0.5)}`], inHours(1)],
    ],
    TLS,
    [],
  ],
  "a Date that cannot be read": [[[TLS, [`sid=1; Expires=${inHours(1)}`], "soon"]], TLS, ["sid=1"]],
  "a flood after a Secure session": [
    [
      [TLS, ["sid=1; Secure"]],
      [TLS, flood()],
    ],
    TLS,
    ["sid=1"],
  ],
  "a flood after a session of high priority": [
    [
      [TLS, ["sid=1; Priority=High"]],
      [TLS, flood()],
    ],
    TLS,
    ["sid=1"],
  ],
  "a flood of low priority": [
    [
      [TLS, ["sid=1"]],
      [TLS, flood("; Priority=Low")],
    ],
    TLS,
    ["sid=1"],
  ],
  "a session after a flood": [
    [
      [TLS, flood()],
      [TLS, ["sid=1", "a=1", "b=1"]],
    ],
    TLS,
    ["sid=1"],
  ],
};

const sessionsIn = (header = "") => header.split("; ").filter((pair) => pair.startsWith("sid="));

test.each(Object.entries(CASES))("%s", (_, [steps, last, sent]) => {
  const jars = new CookieJars();
  for (const [url, lines, date] of steps) jars.store("main", url, lines, { date });
  expect(sessionsIn(jars.header("main", last))).toEqual(sent);
});

const executablePath = findProgram("chromium");

describe.skipIf(!executablePath)("Chromium does the same with", () => {
  let browser;
  let headers = {};
  const handle = (request, response) =>
    response
      .writeHead(200, {
        "content-type": "text/plain",
        ...(request.url !== "/favicon.ico" && headers),
      })
      .end(`${request.headers.cookie}`);
  const servers = [
    http.createServer(handle),
    https.createServer({ key: SERVER.key, cert: SERVER.cert }, handle),
  ];

  beforeAll(async () => {
    await Promise.all(
      servers.map((server) => new Promise<void>((done) => server.listen(0, "127.0.0.1", done))),
    );
    const [plain, tls] = servers.map(
      (server) => `127.0.0.1:${(server.address() as AddressInfo).port}`,
    );
    // It can reach these two servers, and nothing else.
    const rules = `MAP www.shop.test:443 ${tls}, MAP www.shop.test:80 ${plain}, MAP 127.0.0.1:80 ${plain}, MAP * ~NOTFOUND`;
    const args = [
      "--disable-gpu",
      "--disable-quic",
      "--no-proxy-server",
      `--host-resolver-rules=${rules}`,
    ];
    browser = await chromium.launch({ executablePath, args });
  }, 60_000);
  afterAll(async () => {
    await browser?.close();
    for (const server of servers) server.close().closeAllConnections();
  });

  test.each(Object.entries(CASES))("%s", async (_, [steps, last, sent]) => {
    const page = await browser.newPage({ ignoreHTTPSErrors: true });
    onTestFinished(() => page.close());
    for (const [url, lines, date] of steps) {
      headers = { "set-cookie": lines, ...(date && { date }) };
      await page.goto(url);
    }
    headers = {};
    expect(sessionsIn(await (await page.goto(last)).text())).toEqual(sent);
  });
});
