import { expect, test } from "vitest";
import { isRedacted, redactText, redactUrl } from "./redact.js";

test.each([
  "https://me:S@a.test/",
  "https://S@a.test/",
  "socks5://me:S@S@a.test",
  "https://a.test/?api_key=S&page=2",
  "https://a.test/?a=1&X-Amz-Signature=S&X-Amz-Credential=S",
  "https://a.test/?user%5Bpassword%5D=S",
  "https://a.test/p;jsessionid=S",
  "https://a.test/#access_token=S",
  "https://a.test/?next=https://me:S@b.test/",
  "https://a.test/?next=/b?token=S",
  "https://a.test/?next=%2Fx%3Fapi_key%3D-S%26q%3D1",
  "https://a.test/?next=/x%3Fapi_key%3D-S/S",
  "https://a.test/?a=%2Fx%3Fb%3D%252Fy%253Ftoken%253D-S",
  "https://a.test/?next=https%3A%2F%2Fme%3A-S%40b.test",
  "https://a.test/go/https%3A%2F%2Fb.test%3Fsig%3D-S",
  "https://a.test/?state=token%3D-S%ff",
  "https://a.test/?variables={%22apiKey%22:%22-S%22}",
  "http://me:S/S#S@proxy.test:8080",
])("hides the secret in %s", (pattern) => {
  const url = pattern.replaceAll(/\bS\b/g, "hunter2");
  expect(redactUrl(url)).not.toContain("hunter2");
  expect([url, redactUrl(url)].map(isRedacted)).toEqual([false, true]);
});

test.each([
  "https://a.test/@me?mail=a@b.test",
  "https://a.test/?pageToken=abc&keyword=x&author=y&monkey=z",
  "https://a.test/?next=%2fx%3Fq%3Da+b&stars=***",
  "not a URL",
])("leaves %s as it is", (url) => {
  expect(redactUrl(url)).toBe(url);
  expect(isRedacted(url)).toBe(false);
});

test("keeps what is no secret", () => {
  expect(redactUrl("https://me:pw@a.test/p?key=1&q=2")).toBe("https://***@a.test/p?key=***&q=2");
  expect(redactUrl("me:pw@a.test/p")).toBe("***@a.test/p");
});

test("hides what other code quotes in its errors", () => {
  const refuse = () => {
    try {
      new Headers().set("authorization", "hunter2\nhunter2");
    } catch (error) {
      throw new Error(redactText(error.message), { cause: error });
    }
  };
  expect(refuse).toThrow(/^(?!.*hunter2).*invalid header/s);
  expect(redactText('No "https://a.test/?key=1" for me@a.test')).toBe(
    'No "https://a.test/?key=***" for me@a.test',
  );
});
