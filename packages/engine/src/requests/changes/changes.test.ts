import { join } from "node:path";
import { tempFolder } from "crawl-testkit";
import fc from "fast-check";
import { describe, expect, onTestFinished, test } from "vitest";
import { DAY_MS, linksTo, savedCrawl } from "../../store/saved-crawl.helper.js";

const PER_PAGE = 3;

/**
 * A shop whose list pages link to the next ones, and to their products. With `isInline` the lists give the items
 * themselves. `broken` maps a path to its status. Each page lies behind `hops` redirects, to URLs with a new token.
 */
async function openShop(skus, { isInline = false, hops = 0, ...fields } = {}) {
  const shop = {
    prices: new Map<string, number>(skus.map((sku) => [sku, 10])),
    broken: {},
    moved: {},
    shown: {},
  };
  const product = (sku) => `<b id=${sku}>${shop.prices.get(sku)}</b>`;
  const bodyOf = (url) => {
    if (shop.shown[url]) return shop.shown[url];
    const sku = /^\/p\/(.*)/.exec(url)?.[1];
    if (sku) return shop.prices.has(sku) ? product(sku) : undefined;
    const from = PER_PAGE * Number(url.slice(1));
    const listed = [...shop.prices.keys()].slice(from, from + PER_PAGE);
    // The next two, so that a page can be read while the one before it fails.
    const next = [1, 2]
      .filter((ahead) => from + ahead * PER_PAGE < shop.prices.size)
      .map((ahead) => `/${from / PER_PAGE + ahead}`);
    return (
      listed.map((each) => (isInline ? product(each) : linksTo(`/p/${each}`))).join("") +
      linksTo(...next)
    );
  };
  let tokens = 0;
  const crawl = await savedCrawl(({ url: target, headers }, response) => {
    const [url, hop = 0] = target.split(/\?hop=|&/);
    if (Number(hop) < hops)
      return response
        .writeHead(302, { location: `${url}?hop=${Number(hop) + 1}&t=${tokens++}` })
        .end();
    const body = shop.broken[url] === 200 ? "" : bodyOf(url);
    const etag = `"${Buffer.from(body ?? "").toString("hex")}"`;
    if (shop.moved[url]) return response.writeHead(301, { location: shop.moved[url] }).end();
    const status = shop.broken[url] ?? (body === undefined ? 404 : undefined);
    response.writeHead(status ?? (headers["if-none-match"] === etag ? 304 : 200), { etag });
    response.end(status ? "" : `<h1>${url}</h1>${body}`);
  });
  const file = join(crawl.folder, "changes.jsonl");
  function* parse(response) {
    for (const item of response.css("b")) yield { sku: item.attrib.id, price: Number(item.text()) };
    yield* response.followAll("a");
  }
  const spider = { itemKey: "sku", maxAttempts: 1, retryStatuses: [], parse, ...fields };

  /** One run. `told` is what it added to the file. */
  async function night(more = {}, options = {}) {
    const before = crawl.items(file).length;
    const result = await crawl.run(
      { ...spider, ...more },
      { recrawl: true, changes: file, ...options },
    );
    const changes = crawl.items(file).slice(before);
    return {
      ...result,
      changes,
      told: changes.map(({ change, key }) => `${change} ${key}`).sort(),
    };
  }
  return Object.assign(shop, { night, clock: crawl.clock, all: () => crawl.items(file) });
}

const skusUpTo = (count) => Array.from({ length: count }, (_, n) => `s${n}`);

describe.each([{}, { incremental: true }])("with %j", (fields) => {
  test("says what was added, changed and removed, and nothing on a quiet night", async () => {
    const shop = await openShop(skusUpTo(5), fields);
    expect((await shop.night()).told).toEqual(skusUpTo(5).map((sku) => `added ${sku}`));
    expect((await shop.night()).told).toEqual([]);
    shop.prices.set("s1", 11).set("new", 5).delete("s2");
    expect((await shop.night()).changes.sort((a, b) => a.change.localeCompare(b.change))).toEqual([
      { change: "added", key: "new", item: { sku: "new", price: 5 } },
      {
        change: "changed",
        key: "s1",
        item: { sku: "s1", price: 11 },
        before: { sku: "s1", price: 10 },
      },
      { change: "removed", key: "s2", before: { sku: "s2", price: 10 } },
    ]);
    expect((await shop.night()).told).toEqual([]);
    shop.prices.set("s2", 10);
    expect((await shop.night()).told).toEqual(["added s2"]);
  });

  test("believes a product's 404 at once, and a list's on the second night", async () => {
    const shop = await openShop(skusUpTo(5), fields);
    await shop.night();
    shop.broken = { "/p/s0": 404, "/p/s1": 500, "/1": 404 };
    const first = await shop.night();
    expect(first.told).toEqual(["removed s0"]);
    expect(first.logged.join()).toMatch(/not reached: 2\. .*such as http.*\/1 cannot be read/);
    expect((await shop.night()).told).toEqual(["removed s3", "removed s4"]);
  });

  test.each([true, false])(
    "believes a list that gives nothing on the second night (items on the list itself: %s)",
    async (isInline) => {
      const shop = await openShop(skusUpTo(5), { ...fields, isInline });
      const error = { "/1": "Sorry, something went wrong." };
      await shop.night();
      shop.shown = error;
      const { told, logged } = await shop.night();
      expect(told).toEqual([]);
      expect(logged.join()).toMatch(/such as http.*\/1 \(a list that gave nothing\)/);
      shop.shown = {};
      expect((await shop.night()).told).toEqual([]);
      shop.shown = error;
      expect((await shop.night()).told).toEqual([]);
      expect((await shop.night()).told).toEqual(["removed s3", "removed s4"]);
    },
  );

  test("keeps the items of pages that turn it away, and believes another redirect", async () => {
    const shop = await openShop(skusUpTo(9), fields);
    await shop.night();
    shop.shown = { "/login": "a", "/consent": "b", "/tea": "c", "/p/s2": "<h2>Just a moment</h2>" };
    shop.moved = { "/p/s0": "/login", "/p/s1": "/consent" };
    expect([(await shop.night()).told, (await shop.night()).told]).toEqual([[], []]);
    shop.moved["/p/s0"] = "/tea";
    expect((await shop.night()).told).toEqual(["removed s0"]);
  });

  test("keeps an item whose link used to redirect to it, and now leads to a login", async () => {
    const shop = await openShop(skusUpTo(9), fields);
    shop.shown = { "/login": "a", "/tea": "<b id=s0>10</b>" };
    shop.moved = { "/p/s0": "/tea", "/p/s1": "/login" };
    await shop.night();
    shop.moved["/p/s0"] = "/login";
    expect([(await shop.night()).told, (await shop.night()).told]).toEqual([[], []]);
    shop.prices.delete("s8");
    expect((await shop.night()).told).toEqual(["removed s8"]);
  });

  test("keeps a link that is pushed on to a next page which has never been read", async () => {
    const shop = await openShop(skusUpTo(4), fields);
    function* parse(response) {
      yield* response.followAll("a[href^='/p/']", { callback: "parseTea" });
      yield* response.followAll("a:not([href^='/p/'])");
    }
    const parseTea = (response) => ({ sku: response.css("b").attrib.id });
    shop.broken = { "/1": 500 };
    await shop.night({ parse, parseTea });
    await shop.night({ parse, parseTea });
    shop.prices = new Map([["new", 10], ...shop.prices]);
    expect((await shop.night({ parse, parseTea })).told).toEqual(["added new"]);
  });

  test("keeps an item that is pushed on to a page that fails", async () => {
    const shop = await openShop(skusUpTo(3), { ...fields, isInline: true });
    await shop.night();
    shop.prices = new Map([["new", 10], ...shop.prices]);
    shop.broken = { "/1": 500 };
    expect([(await shop.night()).told, (await shop.night()).told]).toEqual([["added new"], []]);
  });

  test("keeps an item that moves up to a page that fails", async () => {
    const shop = await openShop(skusUpTo(9), { ...fields, isInline: true });
    await shop.night();
    shop.prices.delete("s4");
    shop.broken = { "/1": 500 };
    expect((await shop.night()).told).toEqual([]);
    shop.broken = {};
    expect((await shop.night()).told).toEqual(["removed s4"]);
  });

  test("keeps an item that one of its two pages still gives", async () => {
    const shop = await openShop(["a", "b"], { ...fields, itemKey: "price" });
    expect((await shop.night()).told).toEqual(["added 10"]);
    const [{ item }] = shop.all();
    shop.prices.delete(item.sku);
    expect((await shop.night()).told).not.toContain("removed 10");
    shop.prices.clear();
    await shop.night(); // A list that has run empty is believed on the second night.
    expect((await shop.night()).told).toEqual(["removed 10"]);
  });

  test("follows one of two pages that disagree, whichever comes first", async () => {
    const shop = await openShop([], { ...fields, concurrentRequests: 1 });
    const night = async (prices) => {
      shop.shown = { "/": linksTo(...Object.keys(prices)) };
      for (const [path, price] of Object.entries<number>(prices))
        shop.shown[path] = `<b id=k>${price}</b>`;
      return (await shop.night()).changes.map(({ item }) => item?.price);
    };
    expect(await night({ "/p/a": 1, "/p/b": 2 })).toEqual([1]);
    expect(await night({ "/p/b": 2, "/p/a": 1 })).toEqual([]);
    expect(await night({ "/p/b": 3, "/p/a": 1 })).toEqual([]);
    expect(await night({ "/p/b": 3, "/p/a": 4 })).toEqual([4]);
    shop.broken = { "/p/a": 500 };
    expect(await night({ "/p/b": 3, "/p/a": 4 })).toEqual([]);
    shop.broken = {};
    expect(await night({ "/p/b": 3 })).toEqual([3]);
    expect(await night({ "/p/b": 3, "/p/c": 3 })).toEqual([]);
    expect(await night({ "/p/b": 3, "/p/c": 5 })).toEqual([5]);
    expect(await night({ "/p/b": 3, "/p/c": 5 })).toEqual([]);
  });

  test.each([true, false])(
    "keeps an item that moves beyond maxDepth (on the list itself: %s)",
    async (isInline) => {
      const shop = await openShop(skusUpTo(isInline ? 9 : 3), { ...fields, isInline, maxDepth: 1 });
      await shop.night();
      shop.prices = new Map([["new", 10], ...shop.prices]);
      const { told, logged } = await shop.night();
      expect([told, (await shop.night()).told]).toEqual([["added new"], []]);
      expect(logged.join()).toContain("beyond maxDepth");
      shop.prices.delete("s2");
      expect((await shop.night()).told).toEqual(["removed s2"]);
    },
  );

  test("links beyond maxDepth keep only what they may lead to", async () => {
    const shop = await openShop(skusUpTo(3), { ...fields, maxDepth: 1 });
    shop.shown = { "/p/s0": `<b id=s0>10</b>${linksTo("/", "/p/s1", "/reviews")}` };
    await shop.night();
    shop.shown["/"] = linksTo("/p/s0");
    expect((await shop.night()).told).toEqual(["removed s2"]);
  });

  test("reports what changed in a pass that ran without it", async () => {
    const shop = await openShop(skusUpTo(2), fields);
    await shop.night();
    shop.prices.set("s0", 12);
    await shop.night({}, { changes: undefined });
    expect((await shop.night()).told).toEqual(["changed s0"]);
  });
});

test("lists that run empty night after night hold each removal back only once", async () => {
  const shop = await openShop(["a", "b", "c"]);
  const lists = { "/p/as": linksTo("/p/a"), "/p/bs": linksTo("/p/b"), "/p/cs": linksTo("/p/c") };
  shop.shown = { "/": linksTo(...Object.keys(lists)), ...lists };
  await shop.night();
  const told = [];
  for (const list of Object.keys(lists)) {
    shop.shown[list] = "Sold out";
    told.push((await shop.night()).told);
  }
  expect(told).toEqual([[], ["removed a"], ["removed b"]]);
});

describe.each([1, 2])("behind %i redirects with a new token in each pass", (hops) => {
  test.each([404, 500])("a product that answers %i holds no other removal back", async (status) => {
    const shop = await openShop(skusUpTo(5), { hops });
    await shop.night();
    shop.broken = { "/p/s0": status };
    expect((await shop.night()).told).toEqual(status === 404 ? ["removed s0"] : []);
    shop.prices.delete("s4");
    expect([(await shop.night()).told, (await shop.night()).told]).toEqual([["removed s4"], []]);
  });

  test("a list that fails keeps what is behind it, and no old URL is kept", async () => {
    const shop = await openShop(skusUpTo(5), { hops });
    await shop.night();
    shop.broken = { "/1": 500 };
    for (const days of [0, 1, 40, 80]) {
      shop.clock.aheadMs = days * DAY_MS;
      const { told, logged } = await shop.night();
      expect(told).toEqual([]);
      expect(logged.join()).toContain(`not reached: ${2 * (hops + 1)}.`);
    }
  });

  test.each([200, 404])(
    "a last page's empty %i is believed on the second night",
    async (status) => {
      const shop = await openShop(skusUpTo(4), { hops, isInline: true });
      await shop.night();
      shop.broken = { "/1": status };
      expect([(await shop.night()).told, (await shop.night()).told]).toEqual([[], ["removed s3"]]);
    },
  );
});

test("a redirect that leads elsewhere takes nothing from a page that an unread list links to", async () => {
  const shop = await openShop(skusUpTo(5), { concurrentRequests: 1 });
  // The list lies deep, so that the redirect comes to the page first.
  shop.shown = {
    "/": linksTo("/p/top", "/p/x"),
    "/p/x": linksTo("/p/y"),
    "/p/y": linksTo("/p/s0", "/1"),
  };
  shop.moved = { "/p/top": "/p/s3" };
  await shop.night();
  Object.assign(shop, { moved: { "/p/top": "/p/none" }, broken: { "/1": 500 } });
  expect((await shop.night({ expect: { maxShrink: 1 } })).told).toEqual([]);
});

test.each([true, false])(
  "a broken link that is new each night holds a removal back for a month (items on the list itself: %s)",
  async (isInline) => {
    const shop = await openShop(["a", "b", "c"], { incremental: true });
    const entry = (sku) => (isInline ? `<b id=${sku}>1</b>` : linksTo(`/p/${sku}`));
    const night = async (days, ...skus) => {
      shop.clock.aheadMs = days * DAY_MS;
      shop.shown = {
        "/": linksTo("/p/all", `/p/ad?t=${days}`),
        "/p/all": skus.map(entry).join(""),
      };
      shop.broken = { [`/p/ad?t=${days}`]: 500 };
      return (await shop.night()).told;
    };
    await night(0, "a", "b");
    expect(await night(100, "c", "a")).toEqual(["added c"]);
    expect(await night(129, "c", "a")).toEqual([]);
    expect(await night(131, "c", "a")).toEqual(["removed b"]);
  },
);

test.each([true, false])(
  "a list with another empty page each night holds a removal back for a month (items on the list itself: %s)",
  async (isInline) => {
    const shop = await openShop("abcdefg".split(""), { expect: { maxShrink: 1 } });
    const entry = (sku) => (isInline ? `<b id=${sku}>1</b>` : linksTo(`/p/${sku}`));
    const night = async (days, ...pages) => {
      shop.clock.aheadMs = days * DAY_MS;
      shop.shown = { "/": linksTo("/1", "/2", "/3") };
      for (const [at, skus] of pages.entries())
        shop.shown[`/${at + 1}`] = `.${skus.replace(/./g, entry)}`;
      return (await shop.night()).told;
    };
    await night(0, "abc", "de", "fg");
    expect(await night(1, "ab", "", "fg")).toEqual([]);
    expect(await night(2, "ab", "de", "")).toEqual([]);
    expect(await night(32, "ab", "", "fg")).toEqual(["removed c"]);
  },
);

test.each([true, false])(
  "believes a list's new page that gives nothing on the second night (items on the list itself: %s)",
  async (isInline) => {
    const shop = await openShop(skusUpTo(3), { isInline });
    await shop.night();
    shop.prices = new Map([["new", 10], ...shop.prices]);
    shop.broken = { "/1": 200 };
    expect([(await shop.night()).told, (await shop.night()).told]).toEqual([
      ["added new"],
      ["removed s2"],
    ]);
  },
);

test("keeps an item that is pushed on to a last page that had one item, and was failing already", async () => {
  const shop = await openShop(skusUpTo(10), { isInline: true });
  await shop.night();
  shop.broken = { "/3": 500 };
  await shop.night();
  shop.prices = new Map([["new", 10], ...shop.prices]);
  expect((await shop.night()).told).toEqual(["added new"]);
});

test("a list's new page that gave nothing, and then fails, counts as never read", async () => {
  const shop = await openShop(skusUpTo(3));
  await shop.night();
  shop.prices = new Map([["new", 10], ...shop.prices]);
  shop.broken = { "/1": 200 };
  await shop.night();
  shop.broken = { "/1": 500 };
  expect((await shop.night()).told).toEqual([]);
});

test("keeps an item whose page has moved to one that fails", async () => {
  const shop = await openShop(skusUpTo(2));
  await shop.night();
  Object.assign(shop, { moved: { "/p/s0": "/p/elsewhere" }, broken: { "/p/elsewhere": 500 } });
  expect((await shop.night()).told).toEqual([]);
  shop.moved = { "/p/s0": "/" };
  expect((await shop.night()).told).toEqual(["removed s0"]);
});

test("a page that has always been broken holds back no removal, and a list none after a month", async () => {
  const shop = await openShop(skusUpTo(6));
  shop.broken = { "/p/s0": 500 };
  await shop.night();
  shop.prices.delete("s5");
  expect((await shop.night()).told).toEqual(["removed s5"]);
  shop.broken["/1"] = 500;
  await shop.night();
  shop.prices.delete("s2");
  expect((await shop.night()).told).toEqual([]);
  shop.clock.aheadMs = 31 * DAY_MS;
  expect((await shop.night()).told).toEqual(["removed s2"]);
});

test("a page that fails hides those that only it leads to, and no others", async () => {
  const links = { "/": ["/a", "/b", "/c"], "/a": ["/a2"], "/a2": ["/a3"] };
  const broken = new Set();
  const { run, folder, items } = await savedCrawl(({ url }, response) =>
    response
      .writeHead(broken.has(url) ? 500 : 200)
      .end(`<h1>${url}</h1>${linksTo(...(links[url] ?? []))}`),
  );
  const changes = join(folder, "changes.jsonl");
  const night = () => run({ itemKey: "path", maxAttempts: 1 }, { recrawl: true, changes });
  await night();
  broken.add("/a");
  links["/"].pop();
  await night();
  expect(items(changes).slice(6)).toEqual([
    { change: "removed", key: "/c", before: { path: "/c" } },
  ]);
});

test("the 404 of a list's last page is believed on the second night, though it has no links", async () => {
  const shop = await openShop(skusUpTo(6), { isInline: true });
  await shop.night();
  shop.broken = { "/1": 404 };
  expect((await shop.night()).told).toEqual([]);
  expect((await shop.night()).told).toEqual(["removed s3", "removed s4", "removed s5"]);
});

describe("a spider that catches its files' errors", () => {
  const spiders = {
    "in its callback": (saveTo) => ({
      async *parse(response) {
        yield* response.followAll("a");
        for (const item of response.css("b")) {
          const request = response.follow(`/f/${item.attrib.id}`, { saveTo });
          const got = await this.fetch(request).catch(() => undefined);
          if (got ?? !this.needsFile)
            yield { sku: item.attrib.id, price: item.text(), file: got?.file.sha256 };
        }
      },
    }),
    "in an errback": (saveTo) => ({
      *parse(response) {
        yield* response.followAll("a");
        for (const item of response.css("b")) {
          const meta = { sku: item.attrib.id, price: item.text() };
          yield response.follow(`/f/${meta.sku}`, {
            saveTo,
            meta,
            callback: "got",
            errback: "lost",
          });
        }
      },
      got: ({ meta, file }) => ({ ...meta, file: file.sha256 }),
      lost({ request }) {
        return this.needsFile ? undefined : { ...request.meta };
      },
    }),
  };

  describe.each(Object.keys(spiders))("%s", (name) => {
    const skus = skusUpTo(4);
    const allFiles = (value) => Object.fromEntries(skus.map((sku) => [`/f/${sku}`, value]));
    async function shopWithFiles(fields = {}) {
      const shop = await openShop(skus, {
        ...spiders[name](`${tempFolder(onTestFinished)}/`),
        ...fields,
      });
      shop.shown = Object.fromEntries(skus.map((sku) => [`/f/${sku}`, sku]));
      expect((await shop.night()).told).toHaveLength(4);
      return shop;
    }

    test.each([
      [500, false],
      [404, false],
      [404, true],
    ])("reports nothing while all answer %i (drops the item: %s)", async (status, needsFile) => {
      const shop = await shopWithFiles({ needsFile });
      shop.broken = allFiles(status);
      for (const _ of [1, 2])
        expect(await shop.night()).toMatchObject({ told: [], missed: [{ name: "maxLost" }] });
      shop.broken = {};
      shop.prices.set("s1", 11);
      expect((await shop.night()).told).toEqual(["changed s1"]);
    });

    test("believes one file's 404 at once, and another failure after a month", async () => {
      const shop = await shopWithFiles();
      shop.broken = { "/f/s0": 404, "/f/s1": 500 };
      shop.prices.set("s2", 11);
      expect((await shop.night()).told).toEqual(["changed s0", "changed s2"]);
      expect((await shop.night()).told).toEqual([]);
      shop.clock.aheadMs = 31 * DAY_MS;
      expect((await shop.night()).told).toEqual(["changed s1"]);
    });

    test("reports a new price on the second night of its file's failure", async () => {
      const shop = await shopWithFiles();
      shop.broken = { "/f/s1": 500 };
      shop.prices.set("s1", 11);
      expect([(await shop.night()).told, (await shop.night()).told]).toEqual([[], ["changed s1"]]);
    });

    test("removes no item that it drops for a file that fails", async () => {
      const shop = await shopWithFiles({ needsFile: true });
      shop.broken = { "/f/s1": 500 };
      shop.prices.delete("s3");
      expect([(await shop.night()).told, (await shop.night()).told]).toEqual([["removed s3"], []]);
    });
  });
});

describe("a list whose items each need a this.fetch, and which catches its errors", () => {
  async function shopWithStock(needsStock) {
    const shop = await openShop(skusUpTo(3), {
      isInline: true,
      async *parse(response) {
        for (const { attrib } of response.css("b")) {
          const got = await this.fetch(response.follow(`/stock/${attrib.id}`)).catch(() => {});
          if (got ?? !needsStock) yield { sku: attrib.id, stock: got?.text ?? null };
        }
      },
    });
    shop.shown = { "/stock/s0": "1", "/stock/s1": "1", "/stock/s2": "1" };
    await shop.night();
    return shop;
  }

  test.each([false, true])("reports no failure (drops the item: %s)", async (needsStock) => {
    const shop = await shopWithStock(needsStock);
    for (const sku of ["s0", "s0", "s1", "none"]) {
      shop.broken = { [`/stock/${sku}`]: 500 };
      expect((await shop.night()).told).toEqual([]);
    }
  });
});

test("a caught 404 of this.fetch is believed, unless most pages have one", async () => {
  const shop = await openShop(skusUpTo(3), {
    async *parse(response) {
      yield* response.followAll("a");
      for (const { attrib } of response.css("b")) {
        const got = await this.fetch(response.follow(`/p/stock/${attrib.id}`)).catch(() => {});
        yield { sku: attrib.id, stock: got?.text };
      }
    },
  });
  shop.shown = { "/p/stock/s0": "1", "/p/stock/s1": "1", "/p/stock/s2": "1" };
  await shop.night();
  shop.shown = {};
  expect((await shop.night()).told).toEqual([]);
  shop.shown = { "/p/stock/s0": "1", "/p/stock/s1": "1" };
  expect((await shop.night()).told).toEqual(["changed s2"]);
});

test("neither the order of fields nor a page's second item of one key is a change", async () => {
  const shop = await openShop([]);
  const night = async (...items) => (await shop.night({ parse: () => items })).told;
  await night({ sku: "k", size: { x: 1, y: 2 } }, { sku: "k" });
  expect(await night({ size: { y: 2, x: 1 }, sku: "k" }, { sku: "k" })).toEqual([]);
  expect(await night({ size: { y: 1, x: 2 }, sku: "k" }, { sku: "k" })).toEqual(["changed k"]);
});

test("links that are missing after a caught failure of this.fetch remove nothing", async () => {
  const shop = await openShop(skusUpTo(2), {
    async *parse(response) {
      for (const item of response.css("b")) yield { sku: item.attrib.id };
      if (response.css("b").length > 0) return;
      const list = await this.fetch(response.follow("/0")).catch(() => undefined);
      for (const link of list?.css("a") ?? []) yield response.follow(link);
    },
  });
  expect((await shop.night()).told).toHaveLength(2);
  shop.broken = { "/0": 500 };
  expect([(await shop.night()).told, (await shop.night()).told]).toEqual([[], []]);
});

test("a fall by more than half is exit 3 and no removal, until it is accepted", async () => {
  const shop = await openShop(skusUpTo(12));
  await shop.night();
  shop.prices = new Map([...shop.prices].slice(0, 5));
  expect(await shop.night()).toMatchObject({ told: [], missed: [{ name: "maxShrink" }] });
  expect((await shop.night({ expect: { maxShrink: 1 } })).told).toHaveLength(7);
});

test("narrower settings remove nothing", async () => {
  const shop = await openShop(skusUpTo(8));
  await shop.night();
  expect((await shop.night({ maxDepth: 1 })).told).toEqual([]);
  expect((await shop.night({ maxPagesPerDomain: 2 })).told).toEqual([]);
});

test("refuses to run without a key or a folder, or in half of a pass", async () => {
  const shop = await openShop(skusUpTo(5));
  await expect(shop.night({ itemKey: undefined })).rejects.toThrow("itemKey");
  await expect(shop.night({}, { state: undefined, recrawl: false })).rejects.toThrow("--state");
  await shop.night({ maxPages: 2 });
  await expect(shop.night({}, { changes: undefined })).rejects.toThrow("begun with --changes");
});

test("over generated shops and nights, the changes replay to the shop, and no live item is removed", async () => {
  const edit = fc.tuple(fc.constantFrom("add", "add", "price", "remove"), fc.nat(20));
  const nights = fc.record({
    edits: fc.array(edit, { maxLength: 4 }),
    broken: fc.array(
      fc.tuple(
        fc.constantFrom("/", "/1", "/2", "/3", "/p/s1", "/p/s5"),
        fc.constantFrom(200, 404, 500),
      ),
      { maxLength: 2 },
    ),
    maxItems: fc.constantFrom(undefined, undefined, 2),
  });
  const kinds = fc.record({ isInline: fc.boolean(), incremental: fc.boolean(), hops: fc.nat(2) });
  const property = fc.asyncProperty(
    kinds,
    fc.array(nights, { minLength: 3, maxLength: 5 }),
    async (kind, plan) => {
      const shop = await openShop(skusUpTo(8), { ...kind, expect: { maxShrink: 1 } });
      let [added, hasMisled] = [0, false];
      for (const { edits, broken, maxItems } of [
        { edits: [], broken: [] },
        ...plan,
        { edits: [], broken: [] },
      ]) {
        for (const [what, number] of edits) {
          const sku = [...shop.prices.keys()][number % shop.prices.size];
          if (what === "add") shop.prices = new Map([[`n${added++}`, 1], ...shop.prices]);
          else if (what === "price") shop.prices.set(sku, number);
          else if (shop.prices.size > 1) shop.prices.delete(sku);
        }
        // A 404 or an empty 200 is evidence from a product's page, or once it has come twice. Here it is always a fault.
        const statusOf = (path, status) => (path.startsWith("/p/") || hasMisled ? 500 : status);
        shop.broken = Object.fromEntries(
          broken.map(([path, status]) => [path, statusOf(path, status)]),
        );
        hasMisled ||= Object.values(shop.broken).some((status) => status !== 500);
        const from = shop.all().length;
        while ((await shop.night({ maxItems })).reason !== "finished");
        const removed = shop
          .all()
          .slice(from)
          .filter(({ change }) => change === "removed");
        expect(removed.filter(({ key }) => shop.prices.has(key))).toEqual([]);
      }
      const replayed = new Map();
      for (const { change, key, item, before } of shop.all()) {
        expect([change === "added", before?.price]).toEqual([
          !replayed.has(key),
          replayed.get(key),
        ]);
        if (item) replayed.set(key, item.price);
        else replayed.delete(key);
      }
      expect(replayed).toEqual(shop.prices);
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.SEEDS ?? 8),
    endOnFailure: true,
  });
}, 600_000);
