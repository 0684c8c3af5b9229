import { LRUCache } from "lru-cache";
import { Alarms } from "../lib/alarms.js";
import { type Clock, SystemClock } from "../lib/clock.js";
import type { Wait } from "../scheduler/shared-limits.js";
import type { Claim, Grant, HubLink, RobotsName, SharedRobots } from "./link.js";
import { Member } from "./member.js";
import { RobotsFiles } from "./robots-files.js";
import type { Ticket } from "./shared-domain.js";
import { SharedDomains } from "./shared-domains.js";
import { SharedWalls } from "./shared-walls.js";

const MOST_RELEASED_KEPT = 256;

/** Makes the crawls of one command one crawler to each site. It has a timer only while one of them waits. */
export class Hub {
  readonly #members = new Set<Member>();
  readonly #domains: SharedDomains;
  readonly #robots: RobotsFiles;
  readonly #walls: SharedWalls;
  #issued = 0;

  constructor(private readonly clock: Clock = new SystemClock()) {
    const parts = { clock, alarms: new Alarms(clock), beganAtMs: clock.now() };
    this.#domains = new SharedDomains(parts);
    this.#robots = new RobotsFiles(parts);
    this.#walls = new SharedWalls(clock, (news) =>
      this.#members.forEach((member) => member.tell(news)),
    );
  }

  /** How much it holds. */
  get size(): { crawls: number; domains: number } {
    return { crawls: this.#members.size, domains: this.#domains.size };
  }

  /** Gives the link for one crawl, to be passed to `openCrawl` as `hub`. */
  join(): HubLink {
    const member = new Member();
    const tickets = new Map<number, Ticket>();
    // An async `isBlocked` gives its verdict after the release.
    const released = new LRUCache<number, Ticket>({ max: MOST_RELEASED_KEPT });
    this.#members.add(member);
    for (const news of this.#walls.news()) member.tell(news);

    /** What a crawl that has left still says is ignored, and what it asks is never answered. */
    const heard = (): boolean => {
      member.heardAtMs = this.clock.now();
      return !member.hasLeft;
    };
    const ticketOf = (id: number): Ticket | undefined => (heard() ? tickets.get(id) : undefined);
    const answer = <Result>(give: () => Result | Promise<Result>): Promise<Result> =>
      heard() ? Promise.resolve(give()) : new Promise(() => {});

    return {
      declare: (claim, saved) => {
        if (!heard()) return;
        const [own] = this.#domains.claim(member, claim);
        if (saved) own!.recall(saved);
      },
      ask: (claim) => answer(() => this.#ask(member, claim, tickets)),
      sent: (id) => {
        const ticket = ticketOf(id);
        if (ticket) ticket.sentAtMs = this.clock.now();
        ticket?.domains.forEach((domain) => domain.sent(ticket));
      },
      answered: (id, outcome) => {
        const ticket = ticketOf(id) ?? released.get(id);
        ticket?.domains.forEach((domain) => domain.answered(ticket, outcome));
      },
      release: (id) => {
        const ticket = ticketOf(id);
        tickets.delete(id);
        released.set(id, ticket);
        ticket?.domains.forEach((domain) => domain.release(ticket));
      },
      renew: () => void heard(),
      getRobots: (claim, name) => answer(() => this.#getRobots(member, claim, name)),
      putRobots: (name, file) => heard() && this.#robots.put(member, name, file),
      raiseWall: (wall) => heard() && this.#walls.raise(wall),
      bookProbe: (origin) => answer(() => this.#walls.bookProbe(origin)),
      liftWall: (origin) => heard() && this.#walls.lift(origin),
      listen: () => member.listen(),
      leave: () => this.#leave(member),
    };
  }

  #ask(member: Member, claim: Claim, tickets: Map<number, Ticket>): Grant | Wait {
    const domains = this.#domains.claim(member, claim);
    const waits = domains.map((domain) => domain.waitFor(member));
    const longest = waits.reduce((a, b) => ((b?.waitMs ?? 0) > (a?.waitMs ?? 0) ? b : a));
    if (longest) {
      domains[waits.indexOf(longest)]!.lineUp(member, claim.domain);
      return longest;
    }
    const ticket = { member, domains, sentAtMs: this.clock.now() };
    tickets.set(++this.#issued, ticket);
    for (const domain of domains) domain.issue(ticket);
    return { ticket: this.#issued, isShared: domains[0]!.isShared };
  }

  #getRobots(member: Member, claim: Claim, name: RobotsName): Promise<SharedRobots | undefined> {
    const domains = this.#domains.claim(member, claim);
    return new Promise((resolve) => {
      const give = (file: SharedRobots | undefined): void => {
        if (file) for (const domain of domains) domain.awaitReader(member);
        resolve(file);
      };
      const isHeld = (): boolean => domains.some((domain) => domain.isWaitedFor());
      this.#robots.get({ member, name, isHeld, give });
    });
  }

  #leave(member: Member): void {
    if (!this.#members.delete(member)) return;
    member.leave();
    this.#robots.leave(member);
    for (const domain of member.domains) domain.leave(member);
    member.domains.clear();
  }
}
