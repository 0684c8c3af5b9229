import { text } from "node:stream/consumers";
import { VirtualClock } from "crawl-testkit";
import { redirectTo } from "../../crawl/simulate.helper.js";
import { savedCrawl } from "../../store/saved-crawl.helper.js";

export const TEAS = Array.from({ length: 100 }, (_, n) => `/tea/${n}`);
export const toLogin = ({ path }, login) => redirectTo(`${login}?next=${path}`);
export const setting = (id, answer) => ({
  ...answer,
  headers: { ...answer.headers, "set-cookie": `sid=${id}; Path=/` },
});

/** A club whose sessions serve `pagesPerSession` pages, and whose form has a token for each visitor. */
export function club({
  pagesPerSession = 30,
  shut = toLogin,
  login = "/login",
  links = TEAS,
} = {}) {
  const world = { password: "sesame", posts: 0, sessions: new Map(), clock: new VirtualClock() };
  let visitors = 0;
  const form = (id) =>
    `<form method=post><input type=hidden name=csrf value=t${id}><input type=password name=password></form>`;
  function answer(request, body) {
    const { method, headers } = request;
    const [path, id] = [request.path.split("?")[0], /sid=(\d+)/.exec(headers.cookie ?? "")?.[1]];
    if (path === login && method === "GET") return setting(++visitors, { body: form(visitors) });
    if (method === "POST") {
      world.posts++;
      const fields = new URLSearchParams(body);
      const hasToken = path === "/api/login" || fields.get("csrf") === `t${id}`;
      if (!hasToken || fields.get("password") !== world.password) return { body: "Wrong" };
      world.sessions.set(String(++visitors), pagesPerSession);
      return setting(visitors, redirectTo("/home", 303));
    }
    const left = world.sessions.get(id) ?? 0;
    if (left === 0) return shut(request, login, form);
    if (path === "/home") return { body: links.map((href) => `<a href=${href}></a>`).join("") };
    const isLeaving = !path.startsWith("/tea");
    world.sessions.set(id, isLeaving ? 0 : left - 1);
    return isLeaving ? redirectTo(login) : { body: `<h1>Tea ${path}</h1>` };
  }
  return Object.assign(world, { reply: (...sent) => ({ latencyMs: 50, ...answer(...sent) }) });
}

/** The same on a real server, with a job's folder. */
export const served = (world) =>
  savedCrawl(async (request, response) => {
    const { url: path, method, headers } = request;
    const reply = world.reply({ path, method, headers }, await text(request));
    response.writeHead(reply.status ?? 200, reply.headers).end(reply.body);
  });

export const MEMBER = {
  startUrls: ["http://a.com/login"],
  maxWait: 600,
  *parse(response) {
    if (response.request.depth) return;
    yield { at: "form" };
    yield response.submit("form", { fields: { password: "sesame" }, callback: "home" });
  },
  *home(response) {
    yield { at: "home" };
    yield* response.followAll("a", { callback: "tea" });
  },
  tea: (response) => (response.text.includes("Tea") ? { at: response.url } : undefined),
};

export const everyPageOnce = ["form", "home", ...TEAS.map((path) => `http://a.com${path}`)].sort();
export const placesOf = ({ items }) => items.map(({ at }) => at).sort();
