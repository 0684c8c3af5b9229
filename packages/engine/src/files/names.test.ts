import { Response } from "@crawl/core";
import { expect, test } from "vitest";
import { nameFor } from "./names.js";
import { fileIdOf, type Wanted } from "./wanted.js";

function nameOf(path: string, headers = {}, lastPath = path) {
  const url = new URL(`http://a.test${path}`).href;
  const response = new Response(`http://a.test${lastPath}`, { headers });
  return nameFor({ url, id: fileIdOf({ url }) } as Wanted, response);
}
const typed = (type: string) => ({ "content-type": type });
const disposed = (value: string) => ({ "content-disposition": `attachment; ${value}` });

test.each([
  ["/a/Menu.PDF?v=2", typed("text/plain"), "Menu#.pdf"],
  ["/node-v20.1.tar.gz", {}, "node-v20.1#.tar.gz"],
  ["/pdf/2301.12345v2", typed("application/pdf"), "2301.12345v2#.pdf"],
  ["/get.php?id=1", disposed('filename="../../out.xlsx"'), "get#.xlsx"],
  ["/get", disposed("filename=a.bin; filename*=UTF-8''%E8%8C%B6.csv"), "get#.csv"],
  ["/get", disposed('filename="a.exe/../.."'), "get#"],
  ["/get.aspx", typed("image/png; x=y"), "get#.png"],
  ["/weights.ckpt", typed("application/octet-stream"), "weights#.ckpt"],
  ["/", typed("text/html"), "file#.html"],
  ["/..%2F..%5Cup.pdf", {}, "up#.pdf"],
  ["/CON.v1.txt", {}, "CON_v1#.txt"],
  ["/-rf%20$(x)%3A%00%1B%E2%80%AE.txt", {}, "rf-x#.txt"],
  ["/%E8%8C%B6%ff.png", {}, "茶#.png"],
  ["/.htaccess", {}, "file#.htaccess"],
  [`/${"茶".repeat(500)}.pdf`, {}, `${"茶".repeat(26)}#.pdf`],
])("%s with %o", (path, headers, expected) => {
  expect(nameOf(path, headers).replace(/-[\da-f]{16}/, "#")).toBe(expected);
});

test("a redirect lends its extension, and nothing else", () => {
  expect(nameOf("/get/7", {}, "/blobs/abc.zip?sig=1")).toBe(`${nameOf("/get/7")}.zip`);
});

test("URLs that differ never share a name, even where case and accents are folded", () => {
  const paths = [
    "/a.pdf",
    "/A.pdf",
    "/b/a.pdf",
    "/a.pdf?1",
    "/%C3%A9.pdf",
    "/e%CC%81.pdf",
    "/a%3A.pdf",
  ];
  const folded = paths.map((path) => nameOf(path).normalize("NFD").toLowerCase());
  expect(new Set(folded).size).toBe(paths.length);
});

test("a URL has one name, however it is spelt and in every release", () => {
  const names = ["/~a.pdf?x=1&y=2", "/%7ea.pdf?y=2&x=1#page=3"].map((path) => nameOf(path));
  expect(names).toEqual(Array(2).fill("a-3066b7f25a921056.pdf"));
});
