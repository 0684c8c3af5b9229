import fc from "fast-check";
import { expect, test } from "vitest";
import { outline } from "../outline.js";
import { parseHtml } from "../parse-html.js";
import { soup, soupRuns } from "../soup.helper.js";
import { indexHtml } from "./index-html.js";

test(
  "the index equals parse5's tree on tag soup, and declines little of it",
  { timeout: 0 },
  () => {
    const runs = soupRuns(5000);
    let declined = 0;
    const property = fc.property(soup, (bytes) => {
      const indexed = indexHtml(bytes);
      if (indexed) expect(outline(indexed)).toBe(outline(parseHtml(bytes.toString())));
      else declined++;
    });
    fc.assert(property, runs);
    expect(declined / runs.numRuns).toBeLessThan(0.2);
  },
);
