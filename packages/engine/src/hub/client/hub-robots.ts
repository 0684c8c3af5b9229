import { createHash } from "node:crypto";
import { settingsFor } from "@crawl/core/internal";
import type { RobotsSource } from "../../fetch/robots/sources.js";
import { deferred } from "../../lib/deferred.js";
import type { SharedRobots } from "../link.js";
import { claimOf } from "./claim.js";
import type { ClientParts } from "./join-hub.js";

/** Takes each robots.txt from the hub, or fetches it for all the crawls. */
export function hubRobots({ link, settings, scheduler, clock }: ClientParts): RobotsSource {
  return async (ask, next) => {
    const { origin, request, turn } = ask;
    turn?.end(); // It must hold no slot while another crawl fetches the file.
    const { domain } = origin;
    const seen = [
      request.headers,
      request.proxy ?? settings.proxy,
      settings.headers,
      settingsFor(settings, domain.key).headers,
    ];
    const asker = createHash("sha256").update(JSON.stringify(seen)).digest("base64");
    const name = { origin: origin.name, asker };

    const getting = link.getRobots(claimOf(settings, domain, origin), name);
    // In the scheduler, so that it holds up no other domain's requests, and ends with the crawl.
    const answered = deferred();
    void getting.then(() => answered.resolve());
    await scheduler.waitFor(answered);
    const shared = await getting;
    if (shared) return { body: shared.body, freshUntilMs: clock.now() + shared.freshForMs };

    let own: SharedRobots | undefined;
    try {
      const file = await next(ask);
      const { body, freshUntilMs, isPersonal = false } = file;
      own = { body, isPersonal, freshForMs: freshUntilMs - clock.now() };
      return file;
    } finally {
      link.putRobots(name, own);
    }
  };
}
