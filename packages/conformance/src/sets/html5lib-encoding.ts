import { Response } from "@crawl/core";
import type { Outcome } from "../data-set.js";
import { readJson } from "../read-json.js";

interface Case {
  id: string;
  bodyBase64: string;
  encoding: string;
}

export default function check(dataFolder: string): Outcome {
  const cases = readJson<Case[]>(dataFolder, "html5lib-encoding/cases.json");
  const disagreements = cases.flatMap(({ id, bodyBase64, encoding }) => {
    const body = Buffer.from(bodyBase64, "base64");
    const ours = new Response("http://a.test/", { body, headers: { "content-type": "text/html" } })
      .encoding;
    return ours === encoding ? [] : `${id}: expected ${encoding}, got ${ours}`;
  });
  return { checked: cases.length, disagreements };
}
