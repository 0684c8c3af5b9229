import { Request, Response } from "@crawl/core";
import { recordOf } from "@crawl/core/internal";
import { expect, test } from "vitest";
import { redirectTo, simulate } from "../../crawl/simulate.helper.js";
import { club, everyPageOnce, MEMBER, placesOf, TEAS, toLogin } from "./club.helper.js";
import { addressOf, formOf, namesLogin } from "./login-page.js";
import { accountOf, setsPassword } from "./passwords.js";

/** The club, where `change` may answer in its place, and the bodies that were posted. */
async function crawl(spider, world, change = (_request): any => undefined) {
  const posted = [];
  function reply(request, body) {
    if (request.method === "POST") posted.push({ ...request, body: new URLSearchParams(body) });
    return change(request) ?? world.reply(request, body);
  }
  return { ...(await simulate({ ...MEMBER, ...spider }, { ...world, reply })), posted };
}

const usersOf = ({ posted }) => posted.map(({ body }) => body.get("user"));
const asUser = (response, user, options = {}) =>
  response.submit("form", { fields: { user, password: "sesame" }, callback: "home", ...options });

test("deleted pages that lead to a home page with the form cost no login, and hide no expiry", async () => {
  const links = TEAS.flatMap((path, n) => (n % 5 ? path : [path, `/gone/${n}`]));
  const world = club({ pagesPerSession: 80, login: "/", shut: () => redirectTo("/"), links });
  const result = await crawl({ startUrls: ["http://a.com/"] }, world, ({ path }) =>
    path.startsWith("/gone") ? redirectTo("/") : undefined,
  );
  expect([placesOf(result), result.stats.lostRequestsCount]).toEqual([everyPageOnce, 0]);
  expect(result.posted).toHaveLength(2);
});

test("a real page that resembles the form reaches its callback", async () => {
  const result = await crawl({}, club({ pagesPerSession: 1000 }), ({ path }) =>
    path === "/tea/70" ? { body: "Tea <input type=password name=password>" } : undefined,
  );
  expect([placesOf(result), result.posted.length]).toEqual([everyPageOnce, 1]);
});

test("the password goes to no other host than before", async () => {
  let forms = 0;
  const result = await crawl({}, club(), ({ host, path, method }) =>
    host === "a.com" && path === "/login" && method === "GET" && ++forms > 1
      ? redirectTo("http://b.com/login")
      : undefined,
  );
  expect([result.reason, result.posted.map(({ host }) => host)]).toEqual(["stalled", ["a.com"]]);
});

test("a single sign-on on another site is repeated", async () => {
  const world = club({ shut: () => redirectTo("http://id.com/login") });
  function reply(request, body) {
    const id = /^\/back\/(\d+)/.exec(request.path)?.[1];
    if (id)
      return { status: 302, headers: { location: "/home", "set-cookie": `sid=${id}; Path=/` } };
    const answer = world.reply(request, body);
    const given = request.method === "POST" && /\d+/.exec(answer.headers["set-cookie"]);
    return given ? redirectTo(`http://a.com/back/${given[0]}`, 303) : answer;
  }
  const result = await crawl({ startUrls: ["http://a.com/home"] }, { ...world, reply });
  expect([placesOf(result), result.posted.length]).toEqual([everyPageOnce, 4]);
});

test("of the logins that one callback gives, the jar's own is repeated", async () => {
  const parse = (response) =>
    ["ann", "bob"].map((user) => asUser(response, user, { cookieJar: user, action: "/api/login" }));
  const world = club({ pagesPerSession: 1000 });
  let count = 0;
  const result = await crawl({ parse }, world, () => {
    if (++count === 100) world.sessions.set([...world.sessions.keys()].at(-1), 0);
  });
  expect([usersOf(result), result.items.length]).toEqual([["ann", "bob", "bob"], 202]);
});

test("after a change of user, the new one's login is repeated", async () => {
  const parse = (response) => asUser(response, response.meta.user ?? "ann");
  let hasChanged = false;
  function home(response) {
    if (hasChanged) return MEMBER.home(response);
    hasChanged = true;
    return response.follow("/login?again", { callback: "parse", meta: { user: "bob" } });
  }
  const result = await crawl({ parse, home }, club({ pagesPerSession: 60 }));
  expect(usersOf(result)).toEqual(["ann", "bob", "bob"]);
});

test.each([
  ["a block page", { body: "<h1>Access denied</h1>" }, 3],
  ["429", { status: 429, headers: { "retry-after": "1" } }, 3],
  ["a second step", redirectTo("/code", 303), 2],
])("a password that gets %s is not posted again and again", async (_name, answer, posts) => {
  let count = 0;
  const result = await crawl({}, club(), ({ method, path }) => {
    if (path === "/code") return { body: "Which code did we send?" };
    return method === "POST" && ++count > 1 ? answer : undefined;
  });
  expect([result.reason, result.posted.length]).toEqual(["stalled", posts]);
});

test("no more than six logins are made again in a minute", async () => {
  const result = await crawl({}, club({ pagesPerSession: 5, shut: toLogin }));
  const times = result.posted.slice(1).map(({ startMs }) => startMs);
  const spans = times.slice(6).map((atMs, place) => atMs - times[place]);
  expect([placesOf(result), spans.length > 10]).toEqual([everyPageOnce, true]);
  expect(Math.min(...spans)).toBeGreaterThanOrEqual(59_000);
});

test.each([
  ["/login", { user: "a", password: "b" }, false],
  ["/register", { user: "a", password: "b" }, true],
  ["/users", { password: "b", password_confirmation: "b" }, true],
  ["/account", { password: "b", new_password: "c" }, true],
])("a POST to %s of %j sets a password: %s", (path, form, expected) => {
  expect(setsPassword(recordOf(new Request(`http://a.com${path}`, { form })))).toBe(expected);
});

test.each([
  ["/index.php?page=login", "/index.php?page=login&next=%2Ftea", true],
  ["/index.php?page=login", "/index.php?page=tea", false],
  ["/", "/?id=3", false],
  ["/login?lang=en", "/login", true],
  ["/authorize?client=web&state=a1", "/authorize?state=b2&client=web&sid=0123456789abcdef", true],
])("%s and %s are one address: %s", (one, other, expected) => {
  expect(addressOf(`http://a.com${one}`) === addressOf(`http://a.com${other}`)).toBe(expected);
});

test.each(["username", "user[email]", "log"])(
  "an account is known by its %s, and by no token",
  (name) => {
    const [ann, again, bob] = [
      ["1", "ann"],
      ["2", "ann"],
      ["1", "bob"],
    ].map(([logintoken, user]) => {
      const form = { logintoken, "login-nonce": logintoken, [name]: user, password: "sesame" };
      return accountOf(recordOf(new Request("http://a.com/login", { form })));
    });
    expect([ann === again, ann === bob]).toEqual([true, false]);
  },
);

test("a URL can name a login in its query, but not by its way back", () => {
  const paths = [
    "/wp-login.php",
    "/?route=account/login",
    "/w?title=Special:UserLogin",
    "/?next=/login",
  ];
  expect(paths.map((path) => namesLogin(`http://a.com${path}`))).toEqual([true, true, true, false]);
});

test("a form is known by its page's headings, whatever its hidden fields", () => {
  const [form, again, product] = [
    "<h1>Log in</h1>",
    "<h1>Log in</h1><input type=hidden name=next>",
    "<h1>Tea</h1>",
  ].map((start) => {
    const body = `<title>Shop</title>${start}<input type=password name=password>`;
    return formOf(
      new Response("http://a.com/", { body, headers: { "content-type": "text/html" } }),
    );
  });
  expect([form === again, form === product]).toEqual([true, false]);
});
