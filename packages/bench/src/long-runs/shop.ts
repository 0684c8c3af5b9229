import { type Site, startSite } from "crawl-testkit";

export interface Shop {
  /** Page `n` is `bodies[n % bodies.length]`, followed by its links. */
  bodies: readonly Buffer[];
  linksPerPage: number;
  size: number;
}

/** Serves a tree of numbered pages, whose root is `/p/0`. */
export function startShop({ bodies, linksPerPage, size }: Shop): Promise<Site> {
  return startSite(({ url = "" }, response) => {
    const page = Number(/^\/p\/(\d+)/.exec(url)?.[1]);
    if (Number.isNaN(page)) return response.writeHead(404).end();
    const links = Array.from({ length: linksPerPage }, (_, n) => page * linksPerPage + n + 1)
      .filter((child) => child < size)
      .map(
        (child) => `<a data-child href="/p/${child}/a-product-name-of-ordinary-length">more</a>`,
      );
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).cork();
    response.write(bodies[page % bodies.length]);
    return response.end(links.join(""));
  });
}

export function generatedPage(offers: number): Buffer {
  const offer = (n: number): string =>
    `<div class="offer"><h2>Offer ${n}</h2><p>${"Some words about it. ".repeat(12)}</p>` +
    `<a href="/elsewhere/${n}">Buy</a></div>`;
  const body = Array.from({ length: offers }, (_, n) => offer(n)).join("\n");
  return Buffer.from(`<!doctype html><title>A page of a shop</title>${body}`);
}
