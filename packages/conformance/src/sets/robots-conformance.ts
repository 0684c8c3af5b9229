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

export default function check(dataFolder: string): Outcome {
  const all = readJson<Case[]>(dataFolder, "robots-conformance/cases.json");
  const divergences = readJson<Divergence[]>(dataFolder, "robots-conformance/rfc-divergences.json");
  const cases = all.filter(({ standard }) => standard);
  const disagreements = cases.flatMap(({ id, robotsBase64, userAgent, url, allowed }) => {
    const expected = divergences.find((each) => each.id === id)?.rfc9309Allowed ?? allowed;
    const ours = parseRobots(Buffer.from(robotsBase64, "base64"), userAgent).allows(url);
    return ours === expected
      ? []
      : `${id}: ${url} should be ${expected ? "allowed" : "disallowed"}`;
  });
  const leftOut = `${all.length - cases.length} Google-specific cases left out`;
  const note = `RFC 9309 overrules the suite in ${divergences.length}; ${leftOut}`;
  return { checked: cases.length, disagreements, note };
}
