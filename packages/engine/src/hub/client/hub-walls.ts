import type { FetchStep } from "../../fetch/call.js";
import { Postponed } from "../../fetch/errors.js";
import { isFromWall, limitNameOf } from "../../fetch/walls/answer.js";
import type { OriginWatch } from "../../fetch/walls/origin-watch.js";
import type { Wall } from "../../fetch/walls/site.js";
import type { Walls } from "../../fetch/walls/walls.js";
import type { Origin } from "../../scheduler/domain.js";
import type { Hold } from "../../throttles/throttle-stack.js";
import type { SharedWall } from "../link.js";
import type { ClientParts } from "./join-hub.js";

interface Standing {
  readonly wall: SharedWall;
  /** When this crawl may probe next, once it has booked that. */
  probeAtMs?: number;
  /** What the origin was last parked with on the wall's account. */
  hold?: Hold;
}

/**
 * While any crawl is behind an origin's wall, they all send it only probes, in turn. The first real
 * answer to any of them frees the rest, so a wall that only one of them meets stays its own.
 */
export class HubWalls {
  readonly #byOrigin = new Map<string, Standing>();
  readonly #reported = new WeakSet<Wall>();

  constructor(private readonly parts: ClientParts) {}

  onWall(wall: SharedWall): void {
    this.#byOrigin.set(wall.origin, { wall });
  }

  onLifted(name: string): void {
    const { sites, scheduler } = this.parts;
    const hold = this.#byOrigin.get(name)?.hold;
    this.#byOrigin.delete(name);
    const origin = sites.origins.get(name);
    if (hold && origin?.parked === hold) scheduler.park(origin, undefined);
  }

  /** The step above the crawl's own watch for walls. */
  around(walls: Walls): FetchStep {
    return async (call, next) => {
      const { origin } = call;
      const watch = walls.of(origin);
      const { site, prober } = watch;
      const standing = this.#byOrigin.get(origin.name);
      site.othersWall = standing?.wall.answer;
      const isProbe = standing && !origin.parked && !call.isFromMiddleware && !prober.isGivenUp;
      if (isProbe && !this.#takeTurn(standing)) {
        if (!standing.hold && !site.wall) this.#announce(origin);
        await this.#parkUntilTurn(origin, standing);
        throw new Postponed(call.request);
      }
      const { last, wall } = site;
      try {
        return await next(call);
      } finally {
        const hasNews = site.last !== last || site.wall !== wall;
        if (site.wall) this.#report(origin, site.wall);
        else if (isProbe && hasNews) this.#liftIfBack(watch, standing, wall !== undefined);
      }
    };
  }

  #takeTurn(standing: Standing): boolean {
    if (this.parts.clock.now() < (standing.probeAtMs ?? Infinity)) return false;
    standing.probeAtMs = undefined;
    return true;
  }

  async #parkUntilTurn(origin: Origin, standing: Standing): Promise<void> {
    const { link, clock, ending } = this.parts;
    if (standing.probeAtMs === undefined) {
      this.#park(origin, standing, Infinity);
      const waitMs = await ending.unlessStopped(link.bookProbe(origin.name));
      standing.probeAtMs = clock.now() + waitMs;
    }
    if (this.#byOrigin.get(origin.name) === standing)
      this.#park(origin, standing, standing.probeAtMs);
  }

  #park(origin: Origin, standing: Standing, untilMs: number): void {
    standing.hold = { untilMs, limit: standing.wall.limit, isPause: true };
    this.parts.scheduler.park(origin, standing.hold);
  }

  #announce({ name }: Origin): void {
    const message = `Holding the requests for ${name}, since it gives another spider no real answers.`;
    this.parts.log.info({ origin: name }, message);
  }

  /** Once only: if it stands after another crawl has got through, it is this crawl's alone. */
  #report(origin: Origin, wall: Wall): void {
    const { answer, certainty } = wall;
    // A connection that fails costs the site nothing, and may be this crawl's proxy's fault.
    if (certainty !== "sure" || answer.failure?.error || this.#reported.has(wall)) return;
    this.#reported.add(wall);
    const { link, settings } = this.parts;
    const { type, key, checksum } = answer;
    link.raiseWall({
      origin: origin.name,
      answer: { type, key, checksum },
      limit: limitNameOf(answer),
      maxWaitMs: settings.maxWaitMs,
    });
  }

  #liftIfBack({ site, prober }: OriginWatch, { wall }: Standing, hadWall: boolean): void {
    if (prober.isGivenUp) return;
    if (hadWall || !isFromWall(site.last!, wall.answer)) this.parts.link.liftWall(wall.origin);
  }
}
