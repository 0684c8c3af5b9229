import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";

export interface LabelledPage {
  id: string;
  /** Such as `article` or `forum`. */
  type: string;
  url: string;
  /** Its main content. */
  text: string;
  html: () => string;
}

/** Pages of WCXB: `main-content/truth.json.gz` lists them, and each is in `html/ID.html.gz`. */
export function labelledPages(dataFolder: string): LabelledPage[] {
  const unzip = (path: string): string =>
    gunzipSync(readFileSync(join(dataFolder, "main-content", path))).toString();
  const labels: Omit<LabelledPage, "html">[] = JSON.parse(unzip("truth.json.gz"));
  return labels.map((page) => ({ ...page, html: () => unzip(`html/${page.id}.html.gz`) }));
}

/** Rules are tuned on the other half. The host decides, so that no site is in both. */
export function isHeldOut({ url, id }: LabelledPage): boolean {
  const host = URL.parse(url)?.hostname ?? id;
  return createHash("sha256").update(host).digest()[0]! % 2 === 1;
}
