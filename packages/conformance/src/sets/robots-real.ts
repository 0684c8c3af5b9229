import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseRobots } from "@crawl/engine/internal";
import type { Outcome } from "../data-set.js";
import { readJson } from "../read-json.js";

interface Case {
  file: string;
  features: string[];
}

interface Rule {
  pattern: string;
  allow: boolean;
}

/** Paths that have one spelling only, so that the reference needs no rules for escapes. */
const PLAIN_PATH = /^(?!.*\/\.)\/[\w./?=&-]*$/;

/** These files come with no answers, so a naive second reading supplies them. */
export default function check(dataFolder: string): Outcome {
  const cases = readJson<Case[]>(dataFolder, "robots-real/index.json");
  let probed = 0;
  const disagreements = cases.flatMap(({ file, features }) => {
    const body = readFileSync(join(dataFolder, "robots-real", file));
    const ours = parseRobots(body, "unnamed/1.0");
    const delays = delaysIn(body.toString());
    const missed = delays.find(({ agent, ms }) => parseRobots(body, agent).delayMs !== ms);
    if (missed) return `${file}: ${missed.agent} should wait ${missed.ms} ms`;
    if (delays.length > 0 !== features.includes("crawl-delay")) return `${file}: its delays`;
    const rules = rulesForAll(body.toString());
    const paths = ["/", ...rules.flatMap(pathsNear)].filter((path) => PLAIN_PATH.test(path));
    probed += paths.length;
    const wrong = paths.find((path) => ours.allows(`http://a.test${path}`) !== allows(rules, path));
    return wrong ? `${file}: ${wrong}` : [];
  });
  return { checked: cases.length, disagreements, note: `${probed} paths, against a naive matcher` };
}

function rulesForAll(text: string): Rule[] {
  const rules: Rule[] = [];
  let agents: string[] = [];
  let isAfterRule = false;
  for (const [, field, value] of text.matchAll(
    /^\s*(user-agent|allow|disallow) *:(.*?)(?:#.*)?$/gim,
  )) {
    const isRule = /allow/i.test(field!);
    if (!isRule) agents = [...(isAfterRule ? [] : agents), value!.trim()];
    else if (agents.includes("*"))
      rules.push({ pattern: value!.trim(), allow: /^a/i.test(field!) });
    isAfterRule = isRule;
  }
  return rules.filter(({ pattern }) => pattern);
}

/** Each Crawl-delay, with the last crawler that is named above it. */
function delaysIn(text: string): { agent: string; ms: number }[] {
  const sections = text.split(/^\s*user-agent: */im).slice(1);
  return sections.flatMap((section) => {
    const seconds = /^crawl-delay: *([\d.]+)/im.exec(section)?.[1];
    return seconds ? { agent: section.split(/\s/, 1)[0]!, ms: Number(seconds) * 1000 } : [];
  });
}

function pathsNear({ pattern }: Rule): string[] {
  const path = pattern.replace(/^\*/, "/").replaceAll("*", "x/y").replace(/\$$/, "");
  return [path, `${path}z`, path.slice(0, -1)];
}

function allows(rules: Rule[], path: string): boolean {
  const matching = rules.filter(({ pattern }) => {
    const source = pattern.replace(/[^\w*$]|\$(?!$)/g, "\\$&").replaceAll("*", ".*");
    return new RegExp(`^${source}`).test(path);
  });
  const longest = Math.max(...matching.map(({ pattern }) => pattern.length));
  return (
    matching.length === 0 ||
    matching.some(({ pattern, allow }) => allow && pattern.length === longest)
  );
}
