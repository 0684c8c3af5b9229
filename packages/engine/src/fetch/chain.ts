import { compose } from "../lib/compose.js";
import type { Gate } from "../scheduler/gate.js";
import type { Uses } from "../store/run-parts.js";
import { blockPages } from "./block-pages.js";
import { allowedDomains, type Boundaries } from "./boundaries.js";
import { cache } from "./cache/cache.js";
import type { Replays } from "./cache/replays.js";
import type { Fetch, FetchStep } from "./call.js";
import { cookies } from "./cookies.js";
import { count } from "./count.js";
import { type LoginParts, stayLoggedIn } from "./logins/stay-logged-in.js";
import type { UserMiddleware } from "./middleware.js";
import { permit } from "./permit.js";
import { Robots } from "./robots/robots.js";
import type { RobotsSource } from "./robots/sources.js";
import { acceptTypes, send, type SendParts } from "./send.js";
import type { Walls } from "./walls/walls.js";

export interface ChainParts
  extends
    SendParts,
    LoginParts,
    Uses<
      | "spider"
      | "settings"
      | "log"
      | "secrets"
      | "clock"
      | "ending"
      | "scheduler"
      | "sites"
      | "stats"
      | "events"
      | "activities"
      | "cookies"
    > {
  gate: Gate;
  boundaries: Boundaries;
  walls: Walls;
  middleware: UserMiddleware;
  replays: Replays | undefined;
  /** Who may have a robots.txt already, in the order of asking. */
  robotsSources: readonly (RobotsSource | undefined)[];
  /** Holds a request while another spider of the command is behind its origin's wall. */
  othersWalls: FetchStep | undefined;
  /** Makes the step that renders pages, from the way that their own requests are to take. */
  render: (fetch: Fetch) => FetchStep;
}

/** The way of every request, from the queue or from `this.fetch`, to the wire and back. */
export function fetchChain(parts: ChainParts): Fetch {
  const { spider, settings, scheduler, walls, middleware, replays, secrets } = parts;
  const counting = count(parts);
  // A response from the cache passes these two as well.
  const receiving = [counting, cookies(parts.cookies, settings)];

  // robots.txt is fetched by a step above, and enters here.
  const lower = compose(
    [
      replays && cache(replays, receiving, parts),
      walls.failIfGivenUp,
      acceptTypes,
      permit(parts.gate, parts.ending),
      blockPages(spider, parts.stats),
      ...receiving,
    ],
    send(parts),
  );

  const robots = settings.obeyRobots ? new Robots(parts, lower, counting).step : undefined;
  // Walls judge a rendered page as a whole, and not each of its own requests.
  const render = parts.render(compose([middleware.step, robots], lower));
  // Answers are judged after a renewed login and the middleware, and a wall's tests and probes pass those too.
  const watched = walls.around(
    compose([stayLoggedIn(parts), middleware.step, render, robots], lower),
  );
  const fetch = compose(
    [
      allowedDomains(parts.boundaries, scheduler),
      parts.homes.step,
      middleware.mark,
      parts.othersWalls,
    ],
    watched,
  );
  return (call) => {
    secrets.note(call.request);
    return fetch(call);
  };
}
