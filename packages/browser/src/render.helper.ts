import { Request, Spider } from "@crawl/core";
import "@crawl/engine";
import { findProgram, startSite } from "crawl-testkit";
import { onTestFinished } from "vitest";

export const hasBrowser = findProgram("chromium") !== undefined;

/** A page with an empty `#app`, and a script that can `show(text)` in it, or `load()` it from `/api`. */
export const shell = (script: string, markup = "") => `<!doctype html><div id="app"></div>${markup}
<script>
  const show = (text) => (document.querySelector("#app").innerHTML = "<h1>" + text + "</h1>");
  const load = (url = "/api", options) => fetch(url, options).then((answer) => answer.text()).then(show);
  ${script}
</script>`;

/** A page that has content from the start, so that being empty cannot be what makes us wait. */
export const furnished = (script: string, markup = "") => shell(`show("early"); ${script}`, markup);

export const scriptOf = (source: string, cacheControl = "max-age=600") => ({
  headers: { "content-type": "text/javascript", "cache-control": cacheControl },
  body: source,
});

/** Routes by path. Each is a body, `{ status, headers, body, delayMs }`, or a function that gives one. */
export async function serve(routes: Record<string, any>, onEnd: any = onTestFinished) {
  const site = await startSite(async (request, response) => {
    const { pathname } = new URL(request.url!, "http://any");
    const route =
      routes[pathname] ?? routes["*"] ?? (pathname === "/api" ? "done" : { status: 404 });
    const given = typeof route === "function" ? await route(request, response) : route;
    if (given === undefined) return;
    const {
      status = 200,
      headers,
      body,
      delayMs = 0,
    }: any = typeof given === "string" ? { body: given } : given;
    setTimeout(
      () => response.writeHead(status, { "content-type": "text/html", ...headers }).end(body),
      delayMs,
    );
  });
  onEnd(() => site.close());
  const hits = (path: string) => site.visits.filter((visit) => visit.path === path);
  return { ...site, hits };
}

/** Renders the URLs in one crawl, and so in one browser. Pages and errors go by the path that was asked for. */
export async function render(starts: (string | Request)[], fields: object = {}, options: any = {}) {
  const [pages, errors, log]: [Record<string, any>, Record<string, any>, string[]] = [{}, {}, []];
  const pathOf = (request: Request) => new URL(request.redirects[0] ?? request.url).pathname;
  class Renders extends Spider {
    override rendering = true;
    override obeyRobots = false;
    override autoThrottle = false;
    override concurrentRequests = 3;
    override proxy = false;
    override startRequests = () => starts;
    override parse(response: any): any {
      pages[pathOf(response.request)] = response;
      return { h1: response.css("h1").text() };
    }
    override onError = (error: any) => void (errors[pathOf(error.request)] = error);
  }
  const { openCrawl } = await import("@crawl/engine/internal");
  const logTo = { write: (line: string) => void log.push(JSON.parse(line).msg) };
  const crawl = await openCrawl(Object.assign(new Renders(), fields), options, { logTo });
  const result = await crawl.run();
  const shown = (path: string) => pages[path]?.css("h1").text() ?? errors[path]?.message;
  return { ...result, pages, errors, log, shown };
}
