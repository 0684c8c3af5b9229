import { namesToken, productTokenOf } from "@crawl/core/internal";
import { crawlDelayMs, requestRateMs } from "./delays.js";
import { type Field, linesOf } from "./lines.js";
import { matches, patternOf, targetOf } from "./path-pattern.js";

/** What one robots.txt asks of one crawler. */
export interface RobotsRules {
  allows(url: string): boolean;
  /** The slower of Crawl-delay and Request-rate, or 0 if there is neither. */
  readonly delayMs: number;
}

interface Rule {
  pattern: string;
  allow: boolean;
}

/** All the lines for our name, or all those for `*`, merged. */
interface Group {
  rules: Rule[];
  delayMs: number;
}

/** Reads a robots.txt by RFC 9309, for the crawler that sends this User-Agent header. */
export function parseRobots(body: Uint8Array, userAgent: string): RobotsRules {
  const token = productTokenOf(userAgent);
  const ours: Group = { rules: [], delayMs: 0 };
  const wildcard: Group = { rules: [], delayMs: 0 };
  let applicable = wildcard;
  // A delay does not end a run of User-agent lines, as a rule does: the RFC lets no other record
  // change how rules are grouped. But it is meant only for the names just above it, or
  // for everybody if there are none.
  const takesRules = new Set<Group>();
  const takesDelays = new Set([ours, wildcard]);
  let previous: Field | undefined;
  let sawRule = false;

  for (const [field, value] of linesOf(body)) {
    if (field === "agent") {
      if (sawRule) takesRules.clear();
      if (previous !== "agent") takesDelays.clear();
      sawRule = false;
      const group = namesToken(value, token) ? ours : /^\*(\s|$)/.test(value) && wildcard;
      if (group === ours) applicable = ours;
      if (group) for (const groups of [takesRules, takesDelays]) groups.add(group);
    } else if (field === "allow" || field === "disallow") {
      sawRule = true;
      for (const group of takesRules) addRule(group, value, field === "allow");
    } else {
      const delayMs = field === "crawlDelay" ? crawlDelayMs(value) : requestRateMs(value);
      for (const group of takesDelays) group.delayMs = Math.max(group.delayMs, delayMs);
    }
    previous = field;
  }
  return new RankedRules(applicable);
}

function addRule({ rules }: Group, value: string, allow: boolean): void {
  if (/^[/*]/.test(value)) rules.push({ pattern: patternOf(value), allow });
}

class RankedRules implements RobotsRules {
  readonly delayMs: number;
  /** The longest first, and Allow first among equals, so that the first match decides. */
  readonly #rules: readonly Rule[];

  constructor({ rules, delayMs }: Group) {
    this.delayMs = delayMs;
    this.#rules = rules.toSorted(
      (a, b) => b.pattern.length - a.pattern.length || Number(b.allow) - Number(a.allow),
    );
  }

  allows(url: string): boolean {
    if (this.#rules.length === 0) return true;
    const target = targetOf(url);
    if (target === "/robots.txt") return true;
    return this.#rules.find(({ pattern }) => matches(pattern, target))?.allow ?? true;
  }
}
