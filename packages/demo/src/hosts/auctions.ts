import { type Host, links, page, tooManyRequests } from "../host.js";
import { quota } from "../quota.js";

const LOTS = Array.from({ length: 150 }, (_, index) => index + 1);

/** A site with a limit that it does not publish, and some links to lots that are gone. */
export function createAuctions(): Host {
  const hasRoom = quota(50, 12_000);
  return {
    latencyMs: 60,
    reply({ pathname }) {
      if (!hasRoom()) return tooManyRequests(7);
      if (pathname === "/") {
        return page(
          "Auctions",
          links(
            "lot",
            LOTS.map((lot) => [`/lot/${lot}`, `Lot ${lot}`]),
          ),
        );
      }
      const lot = LOTS.find((number) => pathname === `/lot/${number}`);
      if (lot === undefined || lot % 40 === 0) return undefined;
      return page(`Lot ${lot}`, lot % 4 ? `<p class="price">£${5 * lot}.00</p>` : "<p>No bids</p>");
    },
  };
}
