import { expect, test } from "vitest";
import { redactUrl } from "./redact-url.js";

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
])("hides the secret in %s", (url) => {
  expect(redactUrl(url.replaceAll(/\bS\b/g, "hunter2"))).not.toContain("hunter2");
});

test.each([
  "https://a.test/@me?mail=a@b.test",
  "https://a.test/?pageToken=abc&keyword=x&author=y&monkey=z",
  "not a URL",
])("leaves %s as it is", (url) => {
  expect(redactUrl(url)).toBe(url);
});

test("keeps what is no secret", () => {
  expect(redactUrl("https://me:pw@a.test/p?key=1&q=2")).toBe("https://***@a.test/p?key=***&q=2");
});
