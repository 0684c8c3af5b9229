import { type Host, links, page, type Reply, robots } from "../host.js";

const PAGE_SIZE = 4;
const BOOKS = ["Patient", "Quiet", "Tangled"]
  .flatMap((kind) =>
    ["Spider", "Harbour", "Orchard", "Clock"].map((thing) => `The ${kind} ${thing}`),
  )
  .map((title, index) => ({ title, path: `/book/${index + 1}`, price: 7.5 + index * 1.25 }));

/** A shop with a paged catalogue, and a basket that robots.txt puts out of bounds. */
export const books: Host = {
  latencyMs: 20,
  reply({ pathname, searchParams }) {
    if (pathname === "/robots.txt") return robots("Disallow: /basket");
    if (pathname === "/basket") return page("Basket", "<p>Your basket is empty.</p>");
    if (pathname === "/") return catalogue(Number(searchParams.get("page") ?? 1));
    const book = BOOKS.find(({ path }) => path === pathname);
    return book && page(book.title, `<p class="price">£${book.price.toFixed(2)}</p>`);
  },
};

function catalogue(number: number): Reply | undefined {
  const end = number * PAGE_SIZE;
  const shown = BOOKS.slice(end - PAGE_SIZE, end);
  if (shown.length === 0) return undefined;
  const list = links(
    "book",
    shown.map(({ path, title }) => [path, title]),
  );
  const next = end < BOOKS.length ? `<a class="next" href="/?page=${number + 1}">Next</a>` : "";
  return page(`Books, page ${number}`, `${list}\n${next}\n<a href="/basket">Basket</a>`);
}
