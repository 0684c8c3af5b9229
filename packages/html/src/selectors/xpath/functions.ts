import { asciiLowerCase } from "../../markup/ascii-case.js";
import { following, isElement } from "../../markup/tree.js";
import { regExpOf, replacerOf } from "../regexp-of.js";
import { localPart, namespaceOf } from "./namespaces.js";
import { inDocumentOrder, type Run } from "./run.js";
import { numberOf, type Types } from "./values.js";

/**
 * `strings` is the text of each node of a set, or else the one string that a value makes.
 * `count` is how many nodes a set has.
 */
export type Parameter = keyof Types | "strings" | "count";
type Arguments<Takes extends Parameter[]> = {
  [Index in keyof Takes]: (Types & { strings: string[]; count: number })[Takes[Index]];
};

interface Traits {
  /** How many arguments it needs, and how many it takes. The last parameter is the one to repeat. */
  least: number;
  most: number;
  /** With no argument, it is given the node that it is asked of. */
  defaultsToNode?: true;
  /** XPath for a first argument that is never written. */
  implied?: string;
}

export interface XpathFunction extends Traits {
  takes: Parameter[];
  gives: keyof Types;
  call(run: Run, ...values: unknown[]): Types[keyof Types];
}

function define<const Takes extends Parameter[], Gives extends keyof Types>(
  takes: Takes,
  gives: Gives,
  call: (run: Run, ...values: Arguments<Takes>) => Types[Gives],
  traits: Partial<Traits> = {},
): XpathFunction {
  const count = takes.length - (traits.implied ? 1 : 0);
  return { takes, gives, call, least: count, most: count, ...traits } as XpathFunction;
}

const OF_NODE = { least: 0, defaultsToNode: true } as const;
const SPACES = /[\t\n\r ]+/g;
const UNTIDY_SPACE = /[\t\n\r]|^ | $| {2}/;
const SURROGATE = /[\ud800-\udfff]/;

/** Those of XPath 1.0, but for `position()` and `last()`, and then those that Scrapy adds. */
export const FUNCTIONS = new Map(
  Object.entries({
    count: define(["count"], "number", (_, count) => count),
    id: define(["strings"], "nodes", elementsWithIds),
    name: ofFirstNode((run, node) => run.nameOf(node)),
    "local-name": ofFirstNode((run, node) => localPart(run.nameOf(node))),
    "namespace-uri": ofFirstNode(namespaceOf),

    string: define(["string"], "string", (_, text) => text, OF_NODE),
    concat: define(["string", "string"], "string", concat, { most: Infinity }),
    contains: define(["string", "string"], "boolean", (_, text, part) => text.includes(part)),
    "starts-with": define(["string", "string"], "boolean", (_, text, part) =>
      text.startsWith(part),
    ),
    "substring-before": define(["string", "string"], "string", (_, text, part) =>
      text.slice(0, Math.max(0, text.indexOf(part))),
    ),
    "substring-after": define(["string", "string"], "string", (_, text, part) =>
      text.includes(part) ? text.slice(text.indexOf(part) + part.length) : "",
    ),
    substring: define(["string", "number", "number"], "string", substring, { least: 2 }),
    "string-length": define(["string"], "number", (_, text) => characters(text).length, OF_NODE),
    "normalize-space": define(["string"], "string", normalizeSpace, OF_NODE),
    translate: define(["string", "string", "string"], "string", translate),

    boolean: define(["boolean"], "boolean", (_, truth) => truth),
    not: define(["boolean"], "boolean", (_, truth) => !truth),
    true: define([], "boolean", () => true),
    false: define([], "boolean", () => false),
    lang: define(["strings", "string"], "boolean", isLanguage, {
      implied: "ancestor-or-self::*[@xml:lang][1]/@xml:lang",
    }),

    number: define(["number"], "number", (_, number) => number, OF_NODE),
    sum: define(["nodes"], "number", sum),
    floor: define(["number"], "number", (_, number) => Math.floor(number)),
    ceiling: define(["number"], "number", (_, number) => Math.ceil(number)),
    round: define(["number"], "number", (_, number) => Math.round(number)),

    "has-class": define(["string", "string"], "boolean", hasClasses, {
      implied: "@class",
      most: Infinity,
    }),
    "re:test": define(["string", "string", "string"], "boolean", test, { least: 2 }),
    "re:match": define(["string", "string", "string"], "nodes", match, { least: 2 }),
    "re:replace": define(["string", "string", "string", "string"], "string", replace),
    "set:difference": bySharing(false),
    "set:intersection": bySharing(true),
    "set:has-same-node": define(["nodes", "nodes"], "boolean", hasSameNode),
    "set:distinct": define(["nodes"], "nodes", distinct),
    "set:leading": byCutting((nodes, at) => nodes.slice(0, at)),
    "set:trailing": byCutting((nodes, at) => nodes.slice(at + 1)),
  }),
);

function ofFirstNode(read: (run: Run, node: number) => string): XpathFunction {
  const call = (run: Run, [node]: number[]): string => (node === undefined ? "" : read(run, node));
  return define(["nodes"], "string", call, OF_NODE);
}

function bySharing(isShared: boolean): XpathFunction {
  return define(["nodes", "nodes"], "nodes", (_, nodes, others) => {
    const shared = new Set(others);
    return nodes.filter((node) => shared.has(node) === isShared);
  });
}

/** Cuts a set at the first node of another. With no such node it is whole, as EXSLT has it. */
function byCutting(cut: (nodes: number[], at: number) => number[]): XpathFunction {
  return define(["nodes", "nodes"], "nodes", (_, nodes, [mark]) => {
    if (mark === undefined) return nodes;
    return nodes.includes(mark) ? cut(nodes, nodes.indexOf(mark)) : [];
  });
}

function hasSameNode(_: Run, nodes: number[], others: number[]): boolean {
  return new Set([...nodes, ...others]).size < nodes.length + others.length;
}

function distinct(run: Run, nodes: number[]): number[] {
  const firsts = new Map(nodes.toReversed().map((node) => [run.stringOf(node), node]));
  return inDocumentOrder([...firsts.values()]);
}

function elementsWithIds(run: Run, lists: string[]): number[] {
  const elements = run.remember(elementsById);
  const ids = lists.flatMap((list) => list.split(SPACES));
  return inDocumentOrder(ids.flatMap((id) => elements.get(id) ?? []));
}

function elementsById({ tree }: Run): Map<string, number> {
  const elements = new Map<string, number>();
  for (let node = 0; node < tree.ends[0]!; node = following(tree, node)) {
    const id = isElement(tree, node) && tree.attribute(node, "id");
    if (id && !elements.has(id)) elements.set(id, node);
  }
  return elements;
}

function concat(_: Run, ...texts: string[]): string {
  return texts.reduce((whole, text) => whole + text);
}

/** XPath counts characters, where JavaScript counts an emoji as two. */
function characters(text: string): string | string[] {
  return SURROGATE.test(text) ? Array.from(text) : text;
}

function substring(_: Run, text: string, start: number, length?: number): string {
  const first = Math.round(start) - 1;
  const end = length === undefined ? Infinity : first + Math.round(length);
  const part = first < end ? characters(text).slice(Math.max(0, first), Math.max(0, end)) : "";
  return typeof part === "string" ? part : part.join("");
}

function normalizeSpace(_: Run, text: string): string {
  if (text === "" || !UNTIDY_SPACE.test(text)) return text;
  return text.replace(SPACES, " ").replace(/^ | $/g, "");
}

function translate(_: Run, text: string, from: string, to: string): string {
  const [olds, news] = [characters(from), characters(to)];
  let translated = "";
  for (const character of text) {
    const at = olds.indexOf(character);
    translated += at === -1 ? character : (news[at] ?? "");
  }
  return translated;
}

function isLanguage(_: Run, [language]: string[], wanted: string): boolean {
  if (language === undefined) return false;
  return asciiLowerCase(`${language}-`).startsWith(asciiLowerCase(`${wanted}-`));
}

function sum(run: Run, nodes: number[]): number {
  return nodes.reduce((total, node) => total + numberOf(run.stringOf(node)), 0);
}

function hasClasses(_: Run, list: string, ...wanted: string[]): boolean {
  return wanted.every((name) => list.includes(name) && list.split(/[\t\n\f\r ]+/).includes(name));
}

function test(_: Run, text: string, pattern: string, flags?: string): boolean {
  return regExpOf(pattern, flags).test(text);
}

function match(run: Run, text: string, pattern: string, flags?: string): number[] {
  const regExp = regExpOf(pattern, flags);
  const found: (string | undefined)[] = regExp.global
    ? Array.from(text.matchAll(regExp), ([whole, ...groups]) =>
        groups.length > 0 ? groups.join("") : whole,
      )
    : (regExp.exec(text) ?? []);
  return Array.from(found, (value = "") => run.addMatch(value));
}

function replace(_: Run, text: string, pattern: string, flags: string, template: string): string {
  return text.replace(regExpOf(pattern, flags), replacerOf(template));
}
