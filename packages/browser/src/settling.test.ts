import { Request } from "@crawl/core";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { furnished, hasBrowser, render, scriptOf, serve, shell } from "./render.helper.js";

const REACT_APP = `
  import { lazy, Suspense, useEffect, useState } from "react";
  import { createRoot } from "react-dom/client";
  const Rows = lazy(async () => ({ default: ({ rows }) => rows.map((row) => <li key={row}>{row}</li>) }));
  function App() {
    const [count, setCount] = useState();
    const [name, setName] = useState("Loading the shop");
    useEffect(() => void fetch("/count").then((answer) => answer.json()).then(setCount), []);
    useEffect(() => void (count && fetch("/api").then((answer) => answer.text()).then(setName)), [count]);
    const rows = Array.from({ length: count ?? 0 }, (_, row) => row);
    return <><h1>{name}</h1><Suspense fallback="…"><Rows rows={rows} /></Suspense></>;
  }
  createRoot(document.getElementById("root")).render(<App />);`;

/** Each must end by showing "done". */
const KINDS: Record<string, string> = {
  "a fetch": furnished("load()"),
  "a slow fetch, and then a timer": furnished(`fetch("/slow").then(() => setTimeout(load, 2500))`),
  "an XHR": furnished(
    `const xhr = new XMLHttpRequest(); xhr.open("GET", "/api"); xhr.onload = () => show(xhr.response); xhr.send()`,
  ),
  "a synchronous XHR": furnished(
    `const xhr = new XMLHttpRequest(); xhr.open("GET", "/api", false); xhr.send(); show(xhr.response)`,
  ),
  "a late timer": furnished("setTimeout(load, 2900)"),
  "a slow timer": furnished("setTimeout(load, 12_000)"),
  "a slow interval": furnished("setInterval(load, 5000)"),
  "a slow timer that leads away": furnished(`load(); setTimeout(() => (location = "/me"), 8000)`),
  "a slow timer that takes the content away": furnished(
    `load(); setTimeout(() => (show("Subscribe"), story.remove()), 8000)`,
    `<p id="story">${"Tea. ".repeat(10)}</p>`,
  ),
  "a very late timer, while it is empty": shell("setTimeout(load, 8000)"),
  "a countdown": furnished(
    `let left = 7; const id = setInterval(() => --left ? show(left) : (clearInterval(id), load()), 1000)`,
  ),
  "a debounce that checks the time": furnished(
    `const end = Date.now() + 2000; (function wait() { new Date() < end ? setTimeout(wait, end - Date.now()) : load(); })()`,
  ),
  "frames of an animation": furnished(
    `let frames = 60; (function draw() { --frames ? requestAnimationFrame(draw) : load(); })()`,
  ),
  "a CSS animation": furnished(
    `app.animate({ opacity: [0, 1] }, 4000).finished.then(() => load())`,
  ),
  "an idle callback": furnished("requestIdleCallback(() => load())"),
  "coming into view": furnished("new IntersectionObserver(() => load()).observe(app)"),
  "a module": furnished(`import("/module.js").then(({ word }) => show(word))`),
  "a worker": furnished(`new Worker("/worker.js").onmessage = ({ data }) => show(data)`),
  "a shared worker": shell(
    `new SharedWorker("/shared.js").port.onmessage = ({ data }) => show(data)`,
  ),
  "a frame": furnished("onmessage = ({ data }) => show(data)", '<iframe src="/frame"></iframe>'),
  "a frame that never finishes loading": furnished(
    `frames[0].document.write("<p>Never closed"); load()`,
    "<iframe></iframe>",
  ),
  "a redirect of its API": furnished(`load("/moved")`),
  "a script that goes elsewhere": furnished(`setTimeout(() => (location = "/elsewhere"), 500)`),
  "a poll that succeeds": shell(
    `const id = setInterval(async () => (await fetch("/job")).status === 200 && (clearInterval(id), load()), 100)`,
  ),
  "a poll that takes real time": furnished(
    `const id = setInterval(async () => (await fetch("/timed-job")).status === 200 && (clearInterval(id), load()), 300)`,
  ),
  "many requests for one thing": furnished(
    `Promise.all(Array.from({ length: 12 }, () => fetch("/api?same"))).then(() => load())`,
  ),
  "a cursor that the site keeps": furnished(
    `(async () => { while ((await (await fetch("/cursor")).text()) < 12); load(); })()`,
  ),
  "a long task in slices": furnished(`const { port1, port2 } = new MessageChannel(); let left = 300;
    port1.onmessage = () => { for (const end = performance.now() + 5; performance.now() < end; ); --left ? port2.postMessage(0) : load(); }; port2.postMessage(0)`),
  "a poll with a counter": furnished(
    `load(); let count = 0; setInterval(() => fetch("/again?" + count++), 200)`,
  ),
  "a pixel sent without end": furnished(
    `load(); setInterval(() => (new Image().src = "/pixel?" + Math.random()), 30)`,
  ),
  "a poll without end": furnished(`load(); setInterval(() => fetch("/ping?_=" + Date.now()), 100)`),
  "a poll without a timer": furnished(
    `load(); (function again() { fetch("/again").then(again); })()`,
  ),
  "a clock that ticks": furnished(
    `load(); setInterval(() => (time.textContent = Date.now()), 100)`,
    '<p id="time"></p>',
  ),
  "a web component": shell(
    `const root = app.attachShadow({ mode: "open" }); app.textContent = "ne"; fetch("/api").then(() => (root.innerHTML = "<h1>do<slot></slot></h1>"))`,
  ),
  "a dialog": furnished(`alert("hello"); load()`),
  "an image's onload": furnished("", '<img src="/photo.png" onload="setTimeout(() => load())">'),
  "a warning in noscript": shell("load()", "<noscript><h1>Turn on JavaScript</h1></noscript>"),
  "a missing script and a 401": furnished(
    `fetch("/me").then(() => load())`,
    '<script src="/gone.js"></script>',
  ),
};

const SCROLLER = (
  pane: string,
) => `<!doctype html><div style="${pane}"><div id="rows"></div><hr id="end"></div><script>
  let count = 0;
  const add = () => fetch("/api?" + ++count).then(() => rows.insertAdjacentHTML("beforeend", "<p style='height:900px'>"));
  new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && count < 8 && setTimeout(add, 300)).observe(end);
</script>`;

describe.skipIf(!hasBrowser)("in one crawl", () => {
  const pathOf = (kind: string) => `/${kind.replace(/\W+/g, "-")}`;
  let [site, run, close]: any[] = [];
  afterAll(() => close());

  beforeAll(async () => {
    const stdin = { contents: REACT_APP, loader: "jsx", resolveDir: import.meta.dirname } as const;
    const bundle = await build({
      stdin,
      bundle: true,
      minify: true,
      jsx: "automatic",
      write: false,
    });
    let [polls, cursor, jobAtMs] = [0, 0, 0];
    const routes = {
      ...Object.fromEntries(Object.entries(KINDS).map(([kind, page]) => [pathOf(kind), page])),
      "/slow": { delayMs: 1200 },
      "/timed-job": () => ({ status: Date.now() - (jobAtMs ||= Date.now()) > 1200 ? 200 : 202 }),
      "/cursor": () => String(++cursor),
      "/ping": "",
      "/again": "",
      "/me": { status: 401 },
      "/job": () => ({ status: ++polls > 7 ? 200 : 202 }),
      "/moved": { status: 302, headers: { location: "/api" } },
      "/elsewhere": { status: 203, headers: { "x-page": "second" }, body: shell("load()") },
      "/frame": `<script>fetch("/api").then((answer) => answer.text()).then((text) => parent.postMessage(text, "*"))</script>`,
      "/module.js": scriptOf(`export const word = "done";`),
      "/worker.js": scriptOf(
        `fetch("/api").then((answer) => answer.text()).then((text) => { for (const end = Date.now() + 700; Date.now() < end; ); postMessage(text); })`,
      ),
      "/shared.js": scriptOf(
        `onconnect = async ({ ports }) => ports[0].postMessage(await (await fetch("/api")).text())`,
      ),
      "/react": '<!doctype html><div id="root"></div><script defer src="/react.js"></script>',
      "/react.js": scriptOf(bundle.outputFiles[0]!.text),
      "/count": "300",
      "/long-poll": furnished(`fetch("/never"); setTimeout(load, 300)`),
      "/never": () => undefined,
      "/window": SCROLLER(""),
      "/capped": SCROLLER(""),
      "/pane": SCROLLER("height: 400px; overflow: auto"),
      "/form": shell(
        "",
        `<input><button onclick="setTimeout(() => load('/echo', { method: 'POST', body: document.querySelector('input').value }), 200)">Go</button>`,
      ),
      "/echo": async (request: any) => (await request.toArray()).join(""),
      "/picture": furnished("", '<img src="/picture.png">'),
      "/shown": furnished(
        `setTimeout(() => app.insertAdjacentHTML("afterend", "<b class='price'>3</b>"), 7000)`,
      ),
      "/route": furnished(`show(location.hash); history.pushState(null, "", "/routed/here")`),
      "/shift-jis": {
        headers: { "content-type": "text/html; charset=shift_jis" },
        body: Buffer.concat([
          Buffer.from("<h1>"),
          Buffer.from("9283", "hex"),
          Buffer.from("</h1>"),
        ]),
      },
      "/data.json": { headers: { "content-type": "application/json" }, body: '{"a":"<b>"}' },
    };
    site = await serve(routes, (end: any) => (close = end));
    const asking = (path: string, render: any, timeout = 120) =>
      new Request(site.url(path), { render, timeout });
    const search = async (page: any) => {
      await page.fill("input", "thé");
      await page.click("button");
      await page.waitForSelector("h1");
    };
    run = await render(
      [
        asking("/long-poll", true, 15),
        ...[
          ...Object.keys(KINDS).map(pathOf),
          "/react",
          "/route#/7",
          "/shift-jis",
          "/data.json",
        ].map((path) => site.url(path)),
        asking("/window", { scroll: true }),
        asking("/pane", { scroll: true }),
        asking("/capped", { scroll: 2 }),
        asking("/form", { act: search }),
        asking("/picture", { screenshot: true }),
        asking("/shown", { waitFor: ".price" }),
      ],
      { concurrentRequests: 4, timeout: 120 },
    );
  }, 240_000);

  test.each(Object.keys(KINDS))("a page is taken after %s", (kind) => {
    expect(run.shown(pathOf(kind))).toBe("done");
  });

  test("a React app is taken whole, with what it fetched", () => {
    const page = run.pages["/react"];
    expect([run.shown("/react"), page.css("li").length]).toEqual(["done", 300]);
    expect(page.fetched.map(({ text }: any) => text)).toEqual(["300", "done"]);
  });

  test("skipping time does not flood the site with polls", () => {
    expect(site.visits.filter(({ path }: any) => path.startsWith("/ping")).length).toBeLessThan(20);
    expect(site.hits("/again").length).toBeLessThan(20);
  });

  test("a long poll is given up, and the log says so", () => {
    expect(run.shown("/long-poll")).toBe("done");
    expect(site.hits("/never")).toHaveLength(1);
    expect(run.log.join()).toContain("seems to be a long poll");
  });

  test("the response is that of the document that the page ends on", () => {
    const { url, status, headers } = run.pages[pathOf("a script that goes elsewhere")];
    expect([url, status, headers.get("x-page")]).toEqual([site.url("/elsewhere"), 203, "second"]);
    expect([run.pages["/route"].url, run.shown("/route")]).toEqual([
      site.url("/routed/here"),
      "#/7",
    ]);
  });

  test("text keeps its encoding, and what is not HTML is not rendered", () => {
    expect(run.shown("/shift-jis")).toBe("茶");
    expect(run.pages["/data.json"].text).toBe('{"a":"<b>"}');
  });

  test("scroll goes to the end of the window or of a pane, or as far as it is told", () => {
    const rows = (path: string) => run.pages[path].css("p").length;
    expect([rows("/window"), rows("/pane")]).toEqual([8, 8]);
    expect(rows("/capped")).toBeGreaterThan(1);
    expect(rows("/capped")).toBeLessThan(5);
  });

  test("act can type and click, and waitFor outlasts a quiet spell", () => {
    expect(run.shown("/form")).toBe("thé");
    expect(run.pages["/shown"].css(".price").text()).toBe("3");
  });

  test("images are loaded only for a screenshot", () => {
    expect(Buffer.from(run.pages["/picture"].screenshot).toString("latin1", 1, 4)).toBe("PNG");
    expect([site.hits("/picture.png").length, site.hits("/photo.png").length]).toEqual([1, 0]);
    expect(run.pages["/react"].screenshot).toBeUndefined();
  });
});
