import type { Host } from "./host.js";
import { createAuctions } from "./hosts/auctions.js";
import { createBooks } from "./hosts/books.js";
import { calendar } from "./hosts/calendar.js";
import { down } from "./hosts/down.js";
import { forum } from "./hosts/forum.js";
import { Ledger } from "./hosts/ledger.js";
import { bistro, kyoto, volga } from "./hosts/legacy.js";
import { news } from "./hosts/news.js";
import { teas } from "./hosts/teas.js";
import { weather } from "./hosts/weather.js";
import { Wiki } from "./hosts/wiki.js";

// oxlint-disable-next-line typescript/explicit-function-return-type -- the names are its type
export function createHosts() {
  const ledger = new Ledger();
  return {
    books: createBooks(),
    news,
    weather,
    teas,
    forum,
    auctions: createAuctions(),
    calendar,
    down,
    kyoto,
    volga,
    bistro,
    orders: ledger,
    refunds: ledger,
    wiki: new Wiki(),
  } satisfies Record<string, Host>;
}

export type Hosts = ReturnType<typeof createHosts>;
