import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Response } from "@crawl/core";
import type { Outcome } from "../data-set.js";
import { labelledPages } from "../labelled-pages.js";

interface TheirItem {
  type?: string[];
  properties: Record<string, unknown[]>;
}

const microdataNode: { toJson(html: string, config: { base: string }): { items: TheirItem[] } } =
  createRequire(import.meta.url)("microdata-node");

const PAGE_URL = "http://a.test/folder/page";
const SCHEMA = /^https?:\/\/(?:www\.)?schema\.org\//;

/** Markup that the two read differently, by the reason. A page must agree once it is taken out. */
const EXPLAINED: Record<string, (html: string) => string> = {
  "it reads a <![CDATA[ in HTML as XML would": (html) => html.replaceAll("<![CDATA[", "<!"),
  "it keeps the attributes of a late <head>, which a browser ignores": (html) =>
    html.replace(/<head\s[^>]*>/i, "<head>"),
  "it repeats the values of an item that has two names": (html) =>
    html.replace(/(itemprop="\w+) [^"]*/g, "$1"),
  'we keep an item with itemprop="", which the standard loses': (html) =>
    html.replaceAll('itemprop=""', ""),
};

/** Our microdata against microdata-node's, on the real pages that have any. */
export default function microdata(dataFolder: string): Outcome {
  const folder = join(dataFolder, "pages");
  const saved = readdirSync(folder)
    .filter((name) => name.endsWith(".html"))
    .map((id) => ({ id, html: () => readFileSync(join(folder, id), "utf8") }));
  const outcome = { checked: 0, disagreements: [] as string[], note: "" };
  for (const page of [...saved, ...labelledPages(dataFolder)]) {
    // microdata-node goes through RDF, which turns an item that has an id into a mere reference.
    const html = page.html().replace(/\bitemid\b/gi, "data-itemid");
    if (!/itemscope/i.test(html)) continue;
    outcome.checked++;
    const difference = differenceIn(html);
    if (!difference) continue;
    const reason = Object.keys(EXPLAINED).find((each) => !differenceIn(EXPLAINED[each]!(html)));
    if (reason) outcome.note += `\n  ${page.id} agrees except that ${reason}`;
    else
      outcome.disagreements.push(`${page.id}: only one of the two has ${difference.slice(0, 200)}`);
  }
  return outcome;
}

/** The first fact that one has more often than the other. */
function differenceIn(body: string): string | undefined {
  const response = new Response(PAGE_URL, { body });
  const ours = ourFacts(response.structuredData().slice(response.jsonLd().length)).sort();
  const theirs = theirFacts(microdataNode.toJson(body, { base: PAGE_URL }).items).sort();
  const at = ours.findIndex((each, index) => each !== theirs[index]);
  return at === -1 ? theirs[ours.length] : `${ours[at]} or ${theirs[at]}`;
}

function ourFacts(value: unknown, path = ""): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => ourFacts(each, path));
  if (typeof value === "string") return [fact(path, value)];
  return Object.entries(value as object).flatMap(([name, each]) =>
    ourFacts(each, `${path}/${name}`),
  );
}

function theirFacts(values: unknown[], path = ""): string[] {
  return values.flatMap((value) => {
    if (typeof value !== "object") return fact(path, `${value as string | number}`);
    const { type = [], properties } = value as TheirItem;
    const all = { "@type": type.map((each) => each.replace(SCHEMA, "")), ...properties };
    return Object.entries(all).flatMap(([name, each]) =>
      theirFacts(each, `${path}/${name.replace(SCHEMA, "")}`),
    );
  });
}

/** A value with the path to it. White space, and the spelling of a URL, do not count. */
function fact(path: string, value: string): string {
  const text = value.replace(/\s+/g, " ").trim();
  return `${path}=${URL.parse(text)?.href ?? text}`;
}
