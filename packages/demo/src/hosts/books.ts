import { type Host, json, links, page, type Reply, robots } from "../host.js";

const PAGE_SIZE = 4;
const BOOKS = ["Patient", "Quiet", "Tangled"]
  .flatMap((kind) =>
    ["Spider", "Harbour", "Orchard", "Clock"].map((thing) => `The ${kind} ${thing}`),
  )
  .map((title, index) => ({ title, path: `/book/${index + 1}`, price: 7.5 + index * 1.25 }));

type Book = (typeof BOOKS)[number];

/** A shop with a paged catalogue, and a basket that robots.txt puts out of bounds. `POST /restock` changes its books. */
export function createBooks(): Host {
  let books = BOOKS;
  return {
    latencyMs: 20,
    reply({ pathname, searchParams }, { method }) {
      if (method === "POST" && pathname === "/restock") return json((books = restocked(books)));
      if (pathname === "/robots.txt") return robots("Disallow: /basket");
      if (pathname === "/basket") return page("Basket", "<p>Your basket is empty.</p>");
      if (pathname === "/") return catalogue(books, Number(searchParams.get("page") ?? 1));
      const book = books.find(({ path }) => path === pathname);
      return book && page(book.title, `<p class="price">£${book.price.toFixed(2)}</p>`);
    },
  };
}

/** The first is withdrawn, the second is marked down, and a new one comes last. */
function restocked([, second, ...others]: Book[]): Book[] {
  const number = Number(others.at(-1)!.path.split("/").at(-1)) + 1;
  const added = { title: `The Spider, Part ${number}`, path: `/book/${number}`, price: 9 };
  return [{ ...second!, price: second!.price - 1 }, ...others, added];
}

function catalogue(books: Book[], number: number): Reply | undefined {
  const end = number * PAGE_SIZE;
  const shown = books.slice(end - PAGE_SIZE, end);
  if (shown.length === 0) return undefined;
  const list = links(
    "book",
    shown.map(({ path, title }) => [path, title]),
  );
  const next = end < books.length ? `<a class="next" href="/?page=${number + 1}">Next</a>` : "";
  return page(`Books, page ${number}`, `${list}\n${next}\n<a href="/basket">Basket</a>`);
}
