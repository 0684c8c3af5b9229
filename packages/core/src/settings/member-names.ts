import { foldName } from "../checks/nearest-name.js";
import { isPlainObject } from "../checks/plain-object.js";
import { Spider, type SpiderHooks } from "../spider/spider.js";
import { prototypesOf } from "./own-code.js";
import { SETTING_NAMES } from "./table.js";
import { type Findings, findMisnamed, isDeclared } from "./misnamed-members.js";

const HOOK_NAMES = Object.keys({
  parse: true,
  startRequests: true,
  onStart: true,
  onItem: true,
  onError: true,
  onClose: true,
  isBlocked: true,
  throttleKey: true,
  fingerprint: true,
} satisfies Record<keyof SpiderHooks, true>) as (keyof SpiderHooks)[];

const YIELDING_HOOKS = ["parse", "startRequests", "onError"];

const KNOWN_NAMES: readonly string[] = [...SETTING_NAMES, ...HOOK_NAMES];
const KNOWN_BY_FOLDED = new Map(KNOWN_NAMES.map((name) => [foldName(name), name]));

/** Finds the fields and methods of a spider that would not do what their author meant. */
export function checkMemberNames(spider: Spider, overridden: readonly string[]): Findings {
  const prototypes = prototypesOf(spider);
  const names = new Set([spider, ...prototypes].flatMap(Object.getOwnPropertyNames));
  const errors = [
    ...Array.from(names, (name) => overwriting(spider, prototypes, name) ?? misspelling(name)),
    ...prototypes.flatMap(({ constructor }) => staticSettings(constructor, spider)),
    ...wrongKinds(spider),
  ];
  const misnamed = findMisnamed(spider, {
    known: KNOWN_NAMES,
    overridden,
    isExempt: (name) => isPrivate(name) || KNOWN_BY_FOLDED.has(foldName(name)),
  });
  return {
    errors: [...errors.filter((error) => typeof error === "string"), ...misnamed.errors],
    warnings: misnamed.warnings,
  };
}

function overwriting(spider: Spider, prototypes: object[], name: string): string | undefined {
  const isOurs = Object.hasOwn(Spider.prototype, name)
    ? name !== "constructor"
    : name === "args" && prototypes.some((prototype) => Object.hasOwn(prototype, name));
  if (!isOurs) return undefined;
  const hint = name === "start" ? " The first requests come from startRequests()." : "";
  return `${name} in ${spider.constructor.name} overwrites Spider's own ${name}. Rename it.${hint}`;
}

function misspelling(name: string): string | undefined {
  if (isPrivate(name)) return undefined;
  if (foldName(name) === "customsettings") {
    return `${name} is not read. Declare each setting as a field, such as: downloadDelay = 2;`;
  }
  const meant = KNOWN_BY_FOLDED.get(foldName(name));
  return meant && meant !== name ? `${name} is not read. Rename it to ${meant}.` : undefined;
}

function isPrivate(name: string): boolean {
  return name.startsWith("_");
}

function staticSettings(spiderClass: object, spider: Spider): string[] {
  const members = Object.entries(Object.getOwnPropertyDescriptors(spiderClass));
  return members.flatMap(([name, { enumerable, get }]) => {
    // Every class has a `name`; one that was declared is a field or a getter.
    if (isPrivate(name) || (name === "name" && !enumerable && !get)) return [];
    const meant = KNOWN_BY_FOLDED.get(foldName(name));
    if (!meant) return misspelling(name) ?? [];
    // A constant that feeds the real setting is fine: `maxPages = Shop.MAX_PAGES`.
    if (meant !== name && isDeclared(spider, meant)) return [];
    const rename = meant === name ? "" : ` and rename it to ${meant}`;
    return `static ${name} is not read. Remove the word "static"${rename}.`;
  });
}

function isGenerator(value: unknown): boolean {
  return Object.prototype.toString.call(value).endsWith("GeneratorFunction]");
}

function wrongKinds(spider: Spider): string[] {
  const errors = HOOK_NAMES.filter(
    (hook) => spider[hook] != null && typeof spider[hook] !== "function",
  ).map((hook) => `${hook} is a hook, so it must be a method. If the field is yours, rename it.`);
  for (const hook of HOOK_NAMES) {
    if (YIELDING_HOOKS.includes(hook) || !isGenerator(spider[hook])) continue;
    const hint = hook === "onStart" ? " The first requests come from startRequests()." : "";
    errors.push(
      `${hook} cannot yield, and as a generator it would never run. Remove its *.${hint}`,
    );
  }
  if (!isPlainObject(spider.args)) {
    errors.push("args must be an object of strings. If the field is yours, rename it.");
  }
  if (!isPlainObject(spider.state)) {
    errors.push("state is saved with the job and must be an object. If it is yours, rename it.");
  }
  return errors;
}
