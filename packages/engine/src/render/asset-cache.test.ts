import { Response } from "@crawl/core";
import { expect, test } from "vitest";
import { AssetCache } from "./asset-cache.js";

const NOW_MS = Date.UTC(2030, 0, 11);
const daysFromNow = (days: number) => new Date(NOW_MS + days * 86_400_000).toUTCString();

test.each([
  [{ "cache-control": "public, max-age=600" }, 599, 1],
  [{ "cache-control": "public, max-age=600" }, 601, 2],
  [{ "cache-control": "max-age=600", age: "590" }, 11, 2],
  [{ "cache-control": "s-maxage=600, max-age=0" }, 0, 3],
  [{ "cache-control": "no-cache, max-age=600" }, 0, 3],
  [{ "cache-control": "max-age=600", vary: "Cookie" }, 0, 3],
  [{ expires: daysFromNow(1) }, 3600, 1],
  [{ expires: "never" }, 0, 3],
  [{ "last-modified": daysFromNow(-10) }, 80_000, 1],
  [{ "last-modified": daysFromNow(-10) }, 90_000, 2],
  [{}, 0, 3],
])(
  "with %j, two pages at once and one %i s later fetch it %i times",
  async (headers, seconds, count) => {
    let [nowMs, fetches] = [NOW_MS, 0];
    const cache = new AssetCache({ now: () => nowMs, setTimer: () => () => {} });
    const get = () =>
      cache.get("app", async () => (fetches++, new Response("http://a.example/", { headers })));
    await Promise.all([get(), get()]);
    nowMs += seconds * 1000;
    await get();
    expect(fetches).toBe(count);
  },
);
