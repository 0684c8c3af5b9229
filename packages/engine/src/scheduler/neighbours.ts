import type { Answer } from "@crawl/core";
import { asksToSlowDown, wasRefused } from "../throttles/refusal.js";
import type { ThrottleStack } from "../throttles/throttle-stack.js";
import type { Domain } from "./domain.js";
import { Scope } from "./scope.js";

/** Domains that seem to share one limiter. Each must satisfy these throttles besides its own. */
export class Group extends Scope {
  readonly members = new Set<Domain>();
}

interface Server {
  /** The domain that it refused last, and when. */
  domain: Domain;
  atMs: number;
  group?: Group;
}

/** Refusals this close together are taken to have one cause. */
const TOGETHER_MS = 1000;

/** Groups the domains that one address refuses together. Its other domains stay free. */
export class Neighbours {
  /** By address, in the order of their last refusals. */
  readonly #servers = new Map<string, Server>();

  constructor(private readonly throttlesFor: (address: string) => ThrottleStack) {}

  /** Gives the group that the domain has just joined, if it has. */
  onAnswer(domain: Domain, address: string, answer: Answer): Group | undefined {
    const { nowMs } = answer;
    if (!asksToSlowDown(answer) && !(wasRefused(answer) && domain.tally.pages > 0)) return;
    this.#forgetOld(nowMs);
    // The group sees to it, or one refusal would slow the domain twice.
    if (domain.group) domain.throttles.forgetBackOff();
    const last = this.#servers.get(address);
    const server: Server = { domain, atMs: nowMs, group: last?.group };
    this.#servers.delete(address);
    this.#servers.set(address, server);
    if (!last || last.domain === domain || nowMs - last.atMs > TOGETHER_MS) return;

    const group = (server.group ??= new Group(this.throttlesFor(address)));
    const isNew = !domain.group;
    for (const member of [last.domain, domain].filter((each) => !each.group)) {
      group.members.add(member);
      member.group = group;
      member.throttles.forgetBackOff();
    }
    if (!isNew) return;
    // The newcomer drew on the limit unseen, so what the group has measured is too low.
    group.throttles.forgetBackOff();
    return group;
  }

  #forgetOld(nowMs: number): void {
    for (const [address, { atMs, group }] of this.#servers) {
      if (nowMs - atMs <= TOGETHER_MS) return;
      if (group && group.throttles.forgettableAt(nowMs) > nowMs) continue;
      for (const member of group?.members ?? []) member.group = undefined;
      this.#servers.delete(address);
    }
  }
}
