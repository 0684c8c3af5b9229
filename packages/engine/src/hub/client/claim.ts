import type { Settings } from "@crawl/core/internal";
import { hostOf } from "../../lib/domain-key.js";
import type { Domain, Origin } from "../../scheduler/domain.js";
import { robotsDelayOf } from "../../scheduler/shared-limits.js";
import type { Claim } from "../link.js";
import { encodeTerms } from "../terms.js";

/** It is made afresh each time, since `setLimits` and robots.txt change the terms. */
export function claimOf(settings: Settings, domain: Domain, origin?: Origin): Claim {
  return {
    domain: domain.key,
    host: origin && hostOf(origin.name),
    terms: encodeTerms(settings, domain.key, robotsDelayOf(domain)),
  };
}
