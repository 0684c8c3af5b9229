import fs from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Request, RequestError, SetupError } from "@crawl/core";
import { recordOf } from "@crawl/core/internal";
import { tempFolder } from "crawl-testkit";
import { expect, onTestFinished, test } from "vitest";
import { FailuresFile } from "../items/files/failures-file.js";
import { Secrets } from "../secrets/secrets.js";
import { BadLine } from "./bad-line.js";
import { Lines } from "./lines.js";
import { openUrlList, peekUrlList } from "./read-url-list.js";

const [A, B] = ["https://a.test/1", "https://b.test/2,3;4"];

async function read(content, name = "list.csv") {
  const file = join(tempFolder(onTestFinished), name);
  fs.writeFileSync(file, content);
  const [requests, bad] = [[], {}];
  for await (const listed of await openUrlList(file)) {
    if (listed instanceof BadLine) bad[listed.number] = listed.problem;
    else requests.push(listed);
  }
  return { requests, rows: requests.map(({ url, meta }) => [url, meta]), bad };
}

test.each([
  ["list.txt", `${B}\n${A}`],
  ["list.txt", `\ufeff# Shops, by url\r\n\r\n  ${B}  \r\n#${A}x\r\n${A} # ours\r\n`],
  ["list.txt", `${B}\r${A}\r`],
  ["list.txt.gz", gzipSync(`${B}\n${A}\n`)],
  ["list.csv", `URL\n${B}\n"${A}"\n`],
  ["list.csv", `"${B}"\n${A}\n`],
  ["list.jsonl", `{"url":"${B}"}\n"${A}"\n`],
  ["list.json", `\n["${B}", "${A}"]`],
  ["list.json", JSON.stringify([{ url: B }, { url: A }], null, 2)],
  ["list.md", `\`\`\`text\n${B}\n${A}\n\`\`\`\n`],
])("%s is a plain list: %j", async (name, content) => {
  expect(await read(content, name)).toMatchObject({
    rows: [
      [B, {}],
      [A, {}],
    ],
    bad: {},
  });
});

const TABLE = `name,URL\nCafé,${A}\n"Two\n""lines""","${B}"\n`;

test.each([
  ["commas", TABLE],
  ["semicolons", `sep=;\r\nname; Url \r\nCafé; ${A}\r\n;\r\n"Two\r\n""lines""";"${B}"\r\n`],
  ["UTF-16 with tabs", Buffer.from(`\ufeff${TABLE.replace(/,(?!3)/g, "\t")}`, "utf16le")],
  ["UTF-16BE", Buffer.from(`\ufeff${TABLE}`, "utf16le").swap16()],
  ["titles", `URLs,\nSource:,https://c.test/\n,\n${TABLE}# the end\n`],
  ["a column of another name", `Shops\n${TABLE.replace("URL", "homepage")}`],
  ["a repeated header", TABLE.replace('\n"Two', '\nname,URL\n"Two')],
  ["JSON Lines", `{"name":"Café","URL":"${A}"}\n\n{"url":"${B}","name":"Two\\n\\"lines\\""}`],
])("other columns arrive in meta: %s", async (_, content) => {
  const { rows, bad } = await read(content);
  expect(rows).toEqual([
    [A, { name: "Café" }],
    [B, { name: 'Two\n"lines"' }],
  ]);
  expect(bad).toEqual({});
});

test("columns with no name of their own are numbered", async () => {
  expect((await read(`x,${A}\n`)).rows).toEqual([[A, { column1: "x" }]]);
  expect((await read(`#,url,a,a,\n#1,${A},x,y,\n`)).rows).toEqual([
    [A, { "#": "#1", a: "x", column4: "y" }],
  ]);
});

test("a bad row is reported by its line, and the rest go on", async () => {
  const rows = ["url,name", "a.test,x", `${A},"open`, `${B},x`, ",x", `${A},x\0y`, `${A},"ok"`];
  const { requests, bad } = await read(Buffer.from(rows.join("\n"), "latin1"));
  expect(requests.map(({ meta }) => meta)).toEqual([{ name: "ok" }]);
  expect(bad).toEqual({
    2: expect.stringContaining("not an http(s) URL"),
    3: expect.stringContaining("never closed"),
    4: expect.stringContaining("3 cells"),
    5: expect.stringContaining("missing"),
    6: expect.stringContaining("zero byte"),
  });
});

test("no line of a plain list is dropped in silence", async () => {
  const { rows, bad } = await read(
    `a.test\n${A}\n${A} ${B}\n{"url"\n{"id":1}\n${A},${A}`,
    "list.txt",
  );
  expect(rows).toEqual([[A, {}]]);
  expect(Object.keys(bad)).toEqual(["1", "3", "4", "5", "6"]);
});

test("a bad entry of a JSON array is named, and broken JSON is refused", async () => {
  const { rows, bad } = await read(`["${A}", null]`);
  expect([rows, bad]).toEqual([[[A, {}]], { 1: expect.stringContaining("Entry 2") }]);
  await expect(read(`["${A}"`)).rejects.toThrow("Cannot read URLs from");
});

test.each([
  [`url,type\nb.test,link\n${A},x`, { type: "x" }],
  [`id,site\n1,\n2,${A}`, { id: "2" }],
])("a bad first row is not taken for the header: %j", async (content, meta) => {
  const { rows, bad } = await read(content);
  expect([rows, Object.keys(bad)]).toEqual([[[A, meta]], ["2"]]);
});

test("between two columns of URLs, only a name decides", async () => {
  await expect(read(`logo,site\n${A}.png,${A}`)).rejects.toThrow("columns logo and site");
  expect((await read(`logo,url\n${A}.png,${A}`)).rows).toEqual([[A, { logo: `${A}.png` }]]);
});

test.each([
  [`name,shop,social\nA,,${A}\nB,${A}x,${A}y`, "columns shop and social"],
  [`A,,${A}\nB,${A}x,`, "columns 2 and 3"],
  [`${A},7.html\n${A},8.html`, "Add a header"],
  [`${A}/@52.5,13.4,12z\n${A}/@48.1,11.6,9z`, "Add a header"],
  [`${A}?ids=1,2\n${A}?ids=3,4,5`, "Add a header"],
  [`${A}/Paris,_Texas\n${A}/Köln,_Stadt`, "Add a header"],
  [`Tea,${A}/red,green\nCup,${A}/p,7`, "Add a header"],
])("a table whose URLs are in doubt is refused: %j", async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

test.each([
  ["list.txt", `${A},\n${B} , # ours\n${A}x`, [A, B, `${A}x`], []],
  ["list.txt", `url\n${A};\n${B};;`, [A, B], []],
  ["list.txt", `${A}\n${A}x,\n"${A}y,"`, [A, `${A}y,`], [2]],
  ["list.csv", `${A},\n${A}x,\n${A}y`, [A, `${A}x`, `${A}y`], []],
  ["list.txt", `${A}?a=1,${A}\n${A}?u=${A},${A}`, [`${A}?u=${A},${A}`], [1]],
  [
    "list.csv",
    `url,n\n"${A}, ${B}",1\n${A} ${A},2\n${A}|${A},3\n${A} b,4`,
    [`${A}%20b`],
    [2, 3, 4],
  ],
  ["list.csv", `url,n\n"${A}\n${B}",1\n${A},2`, [A], [2]],
  ["list.csv", `url\n${A};${A}\n${A}`, [A], [2]],
  ["list.jsonl", `{"url":"${A} ${B}"}\n"${A}"`, [A], [1]],
  ["list.csv", `${A},2\n${A}`, [A], [1]],
  ["list.csv", `${A},2,x\n${A},y z`, [A], [1]],
  ["list.csv", `${A},1\n"${A}x",2`, [A, `${A}x`], []],
  ["list.csv", `${A}, 1\n${A}x, 2`, [A, `${A}x`], []],
  [
    "list.csv",
    `${A}.html,1\nhttps://b.test,2\n${A}/,3`,
    [`${A}.html`, "https://b.test/", `${A}/`],
    [],
  ],
  ["list.csv", `${A},2,3;x\n${A};y`, [`${A},2,3`, A], []],
  ["list.csv", `name,site\nx,${A},2\ny,${A}`, [A], [2]],
  ["list.tsv", `${B}\tx\n${A}`, [B, A], []],
])("%s gives the right URL or a bad line: %j", async (name, content, urls, badLines) => {
  const { requests, bad } = await read(content, name);
  expect([requests.map(({ url }) => url), Object.keys(bad).map(Number)]).toEqual([urls, badLines]);
});

test("a second column of URLs is noticed however late it begins", async () => {
  const { bad } = await read(`shop,social\n${`,${A}\n`.repeat(60)}${A}x,${A}y`);
  expect(bad).toEqual({ 62: expect.stringContaining("columns shop and social") });
});

test.each([`{"url":"${A}","id":1790000000000000003}`, `[{"url":"${A}","id":1790000000000000003}]`])(
  "a long id keeps its digits: %s",
  async (content) => {
    expect((await read(content)).rows).toEqual([[A, { id: 1790000000000000003n }]]);
  },
);

test("a list with only bad lines is an error, and an empty one is not", async () => {
  await expect(read("a.test\nb.test")).rejects.toThrow(/has no http\(s\) URL.*Line 1/);
  expect((await read("")).rows).toEqual([]);
});

test("a list whose URLs are all masked is not said to have none", async () => {
  const line = { url: "https://***@a.test/", kind: "status", failedAt: "2020-01-01" };
  await expect(read(JSON.stringify(line))).rejects.toThrow(
    /list\.csv has no line that can be requested\. Line 1: A secret in its URL was masked/,
  );
});

test("a failures file gives back its callbacks and meta", async () => {
  const failure = { url: A, kind: "status", message: "404", attempts: 1, failedAt: "2020-01-01" };
  const lines = [
    { ...failure, callback: "parseShop", meta: { id: 1 } },
    failure,
    { ...failure, method: "POST" },
  ];
  const { requests, rows, bad } = await read(lines.map((line) => JSON.stringify(line)).join("\n"));
  expect(requests.map(({ callback }) => callback)).toEqual(["parseShop", undefined]);
  expect(rows).toEqual([
    [A, { id: 1 }],
    [A, {}],
  ]);
  expect(bad).toEqual({ 3: expect.stringContaining("POST") });
});

function failuresOf(...records) {
  const file = join(tempFolder(onTestFinished), "failed.jsonl");
  const headers = { "x-spider": "Key spiderhush1" };
  const domains = new Map([["a.test", { headers: { "x-api-key": "domainhush" } }]]);
  const secrets = new Secrets({ headers, domains });
  const failures = new FailuresFile(file, { append: false, headers, secrets });
  const error = new RequestError("status", "400", { request: new Request(A) });
  for (const record of records) failures.write({ url: A, ...record }, error, 0);
  failures.close();
  return fs.readFileSync(file, "utf8");
}

test("a failure is asked for in the same language, jar and way, and never around its proxy", async () => {
  const options = { cookieJar: "eur", label: "shop", render: true, proxy: "http://p.test:1" };
  const headers = { "accept-language": "de", "user-agent": "phone" };
  const text = failuresOf({ ...options, headers }, { proxy: "http://me:hush@p.test:1" });
  const { requests, bad } = await read(text);
  expect(text).not.toContain("hush");
  expect(requests.map(recordOf)).toMatchObject([{ ...options, headers }]);
  expect(bad).toEqual({ 2: expect.stringContaining("its proxy was masked") });
});

test("a failure's meta comes back as it was, unless its line was edited", async () => {
  const meta = { id: 1790000000000000003n, few: 5n, text: "7", at: new Date(0), ids: new Set([1]) };
  const text = failuresOf({ meta }, { meta: { id: 1 } });
  expect(text.match(/exactMeta/g)).toHaveLength(1);
  expect((await read(text)).requests.map((request) => request.meta)).toEqual([meta, { id: 1 }]);
  const edited = await read(text.replace('"text":"7"', '"text":"8"'));
  expect(edited.requests[0].meta).toMatchObject({ text: "8" });
});

test.each([
  [{ meta: { accessToken: "hush", at: new Date(0) } }],
  [{ meta: { users: [{ name: "ann", password: "hush" }] } }],
  [{ meta: new Map([["credentials", { pin: "hush" }]]) }],
  [{ meta: { next: "https://a.test/?api_key=hush" } }],
  [{ meta: { key: "spiderhush1" } }],
  [{ meta: { odd: ["domainhush"] } }],
  [{ meta: { spiderhush1: true } }],
  [{ meta: { odd: "hush-7" }, headers: { "x-token": "hush-7" } }],
  [{ meta: { sent: { "X-Code": "hush" } }, headers: { "x-code": "hush" } }],
  [{ meta: { odd: "hush/12" }, url: "https://me:hush%2F12@a.test/" }],
  [{ meta: { t: "its ownhush12" }, headers: { authorization: "Bearer ownhush12" } }],
])("the secret in %j is masked, and its line is not sent", async (record) => {
  const text = failuresOf(record, { meta: { key: "k", stars: "***", pageToken: "p" } });
  const { requests, bad } = await read(text);
  expect([text.includes("hush"), text.includes("exactMeta")]).toEqual([false, false]);
  expect(bad).toEqual({ 1: expect.stringContaining("--retry-failed") });
  expect(requests.map(({ meta }) => meta)).toEqual([{ key: "k", stars: "***", pageToken: "p" }]);
});

test("a missing file or a folder is refused at once", async () => {
  const folder = tempFolder(onTestFinished);
  await expect(openUrlList(join(folder, "none.txt"))).rejects.toThrow(SetupError);
  await expect(openUrlList(folder)).rejects.toThrow("it is a folder");
});

test("lines are read only as they are asked for, wherever the chunks break", async () => {
  let given = 0;
  const lines = new Lines(
    (async function* () {
      for (;;) for (const byte of Buffer.from("é\r\n")) yield (given++, Buffer.of(byte));
    })(),
  );
  expect([await lines.next(), await lines.next()]).toEqual(
    [1, 2].map((number) => ({ number, text: "é" })),
  );
  expect(given).toBe(7);
});

test.each([
  ["Windows-1252", Buffer.from(`url;name\r\n${A};Caf\xe9\r\n`, "latin1")],
  ["Shift JIS", Buffer.from(`url;name\r\n${A};\x83\x65\x83\x58\r\n`, "latin1")],
  ["UTF-8 that is cut short", Buffer.from(`url;name\r\n${A};Café`).subarray(0, -1)],
  ["UTF-16 with no byte order mark", Buffer.from(`${A}\r\n`, "utf16le")],
])("a list in %s is an error that says how to save it", async (_name, content) => {
  await expect(read(content)).rejects.toThrow('Save the file as "CSV UTF-8"');
});

test("bytes that are not UTF-8 are found before the crawl begins, however late they come", async () => {
  const file = join(tempFolder(onTestFinished), "list.txt");
  fs.writeFileSync(file, `${A}\n`.repeat(20_000) + `${A}\xe9`, "latin1");
  const error = await peekUrlList(file).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(SetupError);
  expect(error.message).toContain(`${file}: it is not in UTF-8`);
});

test("only a line feed or a carriage return ends a line", async () => {
  const name = "a\u2028b\u0085c\ufffd";
  expect((await read(JSON.stringify({ url: A, name }))).rows).toEqual([[A, { name }]]);
});
