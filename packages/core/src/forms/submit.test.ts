import { describe, expect, test } from "vitest";
import { Response } from "../response/response.js";
import type { SubmitOptions } from "./submit.js";

const page = (body: string) => new Response("https://a.test/d/page?old=1", { body });
const sent = (controls: string, options?: SubmitOptions) =>
  Buffer.from(
    page(`<form id=f method=POST>${controls}</form>`).submit("form", options).body!,
  ).toString();

test.each([
  [
    "<input type=hidden name=t value='a+b c&é'><input name=e><input value=x>",
    "t=a%2Bb+c%26%C3%A9&e=",
  ],
  ["<input type=checkbox name=a checked><input type=checkbox name=b>", "a=on"],
  ["<input type=radio name=r value=1 checked><input type=radio name=r value=2 checked>", "r=2"],
  ["<select name=s><option disabled>0<option> a  b <option>c</select>", "s=a+b"],
  [
    "<select name=s multiple><option selected>1<option>2<option selected value=3></select>",
    "s=1&s=3",
  ],
  ["<select name=s multiple><option>1</select><select name=e></select>", ""],
  ["<textarea name=t>\na\n<b></textarea>", "t=a%0D%0A%3Cb%3E"],
  [
    "<input name=a disabled><fieldset disabled><legend><input name=b></legend><input name=c></fieldset>",
    "b=",
  ],
  [
    "<button type=button name=a></button><button name=b value=1></button><input type=submit name=c>",
    "b=1",
  ],
  ["<input type=image name=go><input type=reset name=r>", "go.x=0&go.y=0"],
  ["<input name=a form=other></form><input name=b form=f><input name=c>", "b="],
  ["<input type=file name=f><input type=hidden name=_charset_>", "f=&_charset_=UTF-8"],
])("%s sends %j", (controls, body) => {
  expect(sent(controls)).toBe(body);
});

test("fields replace, remove, repeat, tick and add", () => {
  const controls = `<input name=a value=1><input name=b value=2><input name=c value=3>
    <input type=checkbox name=d value=yes><input type=hidden name=e value=0><input type=checkbox name=e checked>`;
  const fields = { z: 9, a: ["x", "y"], b: null, c: undefined, d: true, e: false };
  expect(sent(controls, { fields })).toBe("a=x&a=y&c=3&d=yes&e=0&z=9");
});

test("a form between a table's rows keeps its controls", () => {
  const response = page(
    "<table><form action=/a><tr><td><input name=a></tr></form><form><tr><td><input name=b></table>",
  );
  expect(response.submit().url).toBe("https://a.test/a?a=");
});

describe("the request", () => {
  test("a GET replaces the query, and a missing action is the page and not its base", () => {
    const request = page("<base href=/b/><form><input name=q value='a b'></form>").submit();
    expect([request.method, request.url]).toEqual(["GET", "https://a.test/d/page?q=a+b"]);
  });

  test("the clicked button can change the action and method", () => {
    const response = page(`<form action=find><input name=q><button>Find</button>
      <button id=save name=do value=save formaction="/save?v=2" formmethod=post></button></form>`);
    const request = response.submit("[name=q]", { click: "#save", callback: "saved" });
    expect(request).toMatchObject({
      method: "POST",
      url: "https://a.test/save?v=2",
      callback: "saved",
      depth: 1,
    });
    expect(Object.fromEntries(request.headers)).toEqual({
      "content-type": "application/x-www-form-urlencoded",
      origin: "https://a.test",
    });
    expect(Buffer.from(request.body!).toString()).toBe("q=&do=save");
  });

  test("is in the page's encoding, or the form's", () => {
    const body = Buffer.from(
      "<meta charset=gbk><form></form><form id=j accept-charset='nope sjis'></form>",
    );
    const response = new Response("https://a.test/", { body });
    expect(response.submit("form", { fields: { q: "中" } }).url).toBe("https://a.test/?q=%D6%D0");
    expect(response.submit("#j", { fields: { q: "点" } }).url).toBe("https://a.test/?q=%93_");
  });

  test("multipart is read back by fetch's parser", async () => {
    const form = page(
      "<form method=post enctype=multipart/form-data><input name=a value=é><input type=file name=f>",
    );
    const file = { filename: "é.bin", content: Uint8Array.of(0, 255), type: "image/png" };
    const { body, headers } = form.submit("form", { fields: { f: file } });
    const data = await new globalThis.Response(body, { headers }).formData();
    const upload = data.get("f") as File;
    expect([data.get("a"), upload.name, upload.type]).toEqual(["é", "é.bin", "image/png"]);
    expect(new Uint8Array(await upload.arrayBuffer())).toEqual(file.content);
  });
});

test("mistakes are explained", () => {
  const response = page("<form id=login action='javascript:go()'><button name=in></button></form>");
  expect(() => response.submit("#search")).toThrow(/No form matches "#search".*form\[id="login"\]/);
  expect(() => page("<title>Closed</title>").submit()).toThrow('title: "Closed"');
  expect(() => response.submit("form", { click: "#out" })).toThrow('button[name="in"]');
  expect(() => response.submit()).toThrow("action option");
  expect(() => response.submit("form", { formdata: {} } as any)).toThrow(
    "Give the values as fields",
  );
  for (const fields of ["q=1", new Map([["q", 1]]), new URLSearchParams("q=1")] as any[]) {
    expect(() => sent("", { fields })).toThrow("must be an object");
  }
  expect(() => sent("", { fields: { f: { filename: "a", content: "b" } } })).toThrow(
    "multipart/form-data",
  );
});
