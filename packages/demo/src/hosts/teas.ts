import { type Host, json, type Reply, robots } from "../host.js";

const PAGE_SIZE = 3;
const TEAS = ["Assam", "Bancha", "Ceylon", "Darjeeling", "Earl Grey", "Fukamushi"].map(
  (name, index) => ({ id: index + 1, name, price: 4 + index / 2 }),
);

const SHELL: Reply = {
  type: "text/html",
  body: '<!doctype html>\n<title>Teas</title>\n<div id="app">Loading…</div>\n<script src="/app.js"></script>\n',
};

const APP: Reply = {
  type: "text/javascript",
  headers: { "cache-control": "max-age=3600" },
  body: `const get = async (path) => (await fetch("/api" + path)).json();

async function showList(query) {
  const teas = await get("/teas" + query);
  const cards = teas.map((tea) => '<a class="card" href="/tea/' + tea.id + '">' + tea.name + "</a>");
  app.innerHTML = "<h1>Teas</h1>" + cards.join(" ") + (query ? "" : " <button>Show all</button>");
  app.querySelector("button")?.addEventListener("click", () => showList("?all"));
}

async function showTea() {
  const { name, price } = await get(location.pathname);
  app.innerHTML = "<h1>" + name + '</h1><p class="price">£' + price.toFixed(2) + "</p>";
}

location.pathname === "/" ? showList("") : showTea();
`,
};

/** A shop whose pages are empty until a script has filled them from its API. */
export const teas: Host = {
  latencyMs: 20,
  reply({ pathname, searchParams }) {
    if (pathname === "/robots.txt") return robots("Disallow: /basket");
    if (pathname === "/app.js") return APP;
    if (pathname === "/api/teas")
      return json(searchParams.has("all") ? TEAS : TEAS.slice(0, PAGE_SIZE));
    const tea = TEAS.find(({ id }) => pathname.replace(/^\/api/, "") === `/tea/${id}`);
    if (tea && pathname.startsWith("/api/")) return json(tea);
    return tea || pathname === "/" ? SHELL : undefined;
  },
};
