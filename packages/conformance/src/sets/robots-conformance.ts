import { parseRobots } from "@crawl/engine/internal";
import type { Outcome } from "../data-set.js";
import { readJson } from "../read-json.js";

interface Case {
  id: string;
  robotsBase64: string;
  userAgent: string;
  url: string;
  allowed: boolean;
  standard: boolean;
}

interface Divergence {
  id: string;
  rfc9309Allowed: boolean;
}

/** The suite and the RFC take `User-agent: AB42bot` to name `AB`. We read names whole, so these must differ. */
const NAMES_WITH_DIGITS = new Set(["stress/369883-1-7", "stress/369883-1-8", "stress/369883-1-9"]);

export default function check(dataFolder: string): Outcome {
  const all = readJson<Case[]>(dataFolder, "robots-conformance/cases.json");
  const divergences = readJson<Divergence[]>(dataFolder, "robots-conformance/rfc-divergences.json");
  const cases = all.filter(({ standard }) => standard);
  const disagreements = cases.flatMap(({ id, robotsBase64, userAgent, url, allowed }) => {
    const byRfc = divergences.find((each) => each.id === id)?.rfc9309Allowed ?? allowed;
    const expected = NAMES_WITH_DIGITS.has(id) ? !byRfc : byRfc;
    const ours = parseRobots(Buffer.from(robotsBase64, "base64"), userAgent).allows(url);
    return ours === expected
      ? []
      : `${id}: ${url} should be ${expected ? "allowed" : "disallowed"}`;
  });
  const leftOut = `${all.length - cases.length} Google-specific cases left out`;
  const onPurpose = `we depart from both in ${NAMES_WITH_DIGITS.size}, on names with digits`;
  const note = `RFC 9309 overrules the suite in ${divergences.length}; ${onPurpose}; ${leftOut}`;
  return { checked: cases.length, disagreements, note };
}
