import type { RobotsSource } from "../../fetch/robots/sources.js";
import type { Gate } from "../../scheduler/gate.js";
import type { Uses } from "../../store/run-parts.js";
import type { HubLink, News } from "../link.js";
import { HubGate } from "./hub-gate.js";
import { hubRobots } from "./hub-robots.js";
import { HubWalls } from "./hub-walls.js";

export interface ClientParts extends Uses<
  "settings" | "scheduler" | "sites" | "clock" | "ending" | "log"
> {
  link: HubLink;
}

/** What a crawl uses in place of its own, when it is one of several. */
export interface HubClient {
  readonly gate: Gate;
  readonly robots: RobotsSource;
  readonly walls: HubWalls;
}

export function joinHub(parts: ClientParts, inner: Gate): HubClient {
  const gate = new HubGate(parts, inner);
  const walls = new HubWalls(parts);

  function hear(news: News): void {
    if (news.type === "turn") gate.onTurn(news.domain);
    else if (news.type === "pause") gate.onPause(news.domain, news.retryAfterMs);
    else if (news.type === "wall") walls.onWall(news.wall);
    else walls.onLifted(news.origin);
  }

  async function listen(): Promise<void> {
    for (let news; (news = await parts.link.listen());) news.forEach(hear);
  }

  listen().catch((error) => parts.ending.fail(error));
  return { gate, walls, robots: hubRobots(parts) };
}
