import { join } from "node:path";
import { Request } from "@crawl/core";
import { openSite, PACKAGES } from "./site.helper.js";

// The sites and the spider of the fixtures of a stalled job. A change to what they send or yield outdates those.

export const CLUB_FIXTURES = {
  folder: join(PACKAGES, "engine/src/store/fixtures/format-2-stalled"),
  redis: join(PACKAGES, "redis/src/fixtures/format-2-stalled.json"),
};
/** The club asks for a pause of this long, once the spider is at its requests of a low priority. */
export const PAUSE_MS = 86_400_000;
export const MINUTES = "What the club has decided.";

const MOVED = { "/older": "/old", "/old": "/rules" };
const later = { priority: -2 };
const asUser = (token) => ({ headers: { authorization: `Bearer ${token}` } });

const SPIDER = {
  name: "club",
  obeyRobots: false,
  autoThrottle: false,
  concurrentRequests: 1,
  maxWait: 0.5,

  *startRequests() {
    for (let n = 0; n < 10; n++) yield `http://wall.test/${n}`;
    for (const path of ["/signin", "/login/ann", "/login/bob", "/old", "/p/0", "/p/1", "/p/2"])
      yield `http://club.test${path}`;
    yield new Request("http://club.test/minutes.txt", { saveTo: "files/", priority: -1 });
    for (const path of ["/login/cy", "/older", "/poison"])
      yield new Request(`http://club.test${path}`, later);
  },

  *parse(response) {
    const { url, text } = response;
    const [, page, user] = new URL(url).pathname.split("/");
    if (page === "login")
      yield response.follow("/account", { ...asUser(user), ...(user !== "ann" && later) });
    // With a renewed token, which only the request's note of its user ties to the old one.
    else if (page === "account") yield response.follow("/orders", asUser(`${text}-renewed`));
    else if (page === "signin") yield response.follow("/session", { form: { password: "tea" } });
    else if (page === "notice") yield response.follow("/agree", { form: { yes: 1 }, ...later });
    else if (page !== "session") yield { text };
  },
};

/** `wall.test` gives `pagesBeforeWall`, and then one page for every URL. `club.test` has users and a consent page. */
export async function openClub() {
  const club = { pagesBeforeWall: Infinity, cutsFile: false, isBusy: false };
  const site = await openSite(SPIDER, ({ url, headers }, response) => {
    const { host, pathname: path } = new URL(url);
    if (host === "wall.test")
      return response.end(club.pagesBeforeWall-- > 0 ? `Tea ${path}` : "Fermé");
    if (club.isBusy) return response.writeHead(429, { "retry-after": PAUSE_MS / 1000 }).end();
    if (path === "/minutes.txt") return sendMinutes(headers.range, response);
    if (path in MOVED) return response.writeHead(301, { location: MOVED[path] }).end();
    if (path === "/agree")
      return response.writeHead(303, { location: "/p/2", "set-cookie": "agreed=1" }).end();
    if (path.startsWith("/p/") && !headers.cookie)
      return response.writeHead(302, { location: "/notice" }).end();
    const token = headers.authorization?.slice("Bearer ".length);
    response.end(path === "/account" ? token : [path, token].join(" ").trim());
  });

  function sendMinutes(range, response) {
    const [start, { length }] = [Number(/\d+/.exec(range ?? "0")[0]), MINUTES];
    response.writeHead(range ? 206 : 200, {
      etag: '"1"',
      "content-length": length - start,
      ...(range && { "content-range": `bytes ${start}-${length - 1}/${length}` }),
    });
    if (!club.cutsFile) return response.end(MINUTES.slice(start));
    club.isBusy = true;
    response.write(MINUTES.slice(0, 8));
    setTimeout(() => response.destroy(), 500);
  }
  return Object.assign(club, site);
}
