import { foldName } from "../checks/nearest-name.js";
import { isPlainObject } from "../checks/plain-object.js";
import type { Spider } from "../spider/spider.js";
import { configOf } from "./config.js";
import { ourNameFor } from "./foreign-names.js";
import { OwnCode, prototypesOf } from "./own-code.js";
import { isRestraint, isSettingName, SETTING_NAMES } from "./table.js";

export interface Findings {
  errors: string[];
  warnings: string[];
}

interface Names {
  /** Our settings and hooks. */
  known: readonly string[];
  /** The settings that were given from outside the class. */
  overridden: readonly string[];
  /** Whether to leave a member out, because it is private or another check covers it. */
  isExempt(name: string): boolean;
}

interface Member {
  name: string;
  isStatic: boolean;
  descriptor: PropertyDescriptor;
  owner: object;
}

/** What a member, or one key of it, seems to have been meant as. */
interface Guess {
  meant: string;
  key?: string;
  value: unknown;
}

/** These are one typo away from names of ours, but are common words in a spider. */
const ORDINARY_NAMES = ["domain", "header", "cookie", "fingerprints", "throttled"];
/** Names under which other frameworks keep all their settings together. */
const SETTINGS_OBJECT_NAME =
  /(settings?|config|configuration|options|opts|defaults|limits|politeness)$/;

/** The setting that a name was probably meant as, if that setting limits speed or scope. */
export function restraintMeantBy(name: string): string | undefined {
  const meant = guessAt(name, SETTING_NAMES);
  return meant && isRestraint(meant) ? meant : undefined;
}

/**
 * Finds the members that nothing reads and that look like a setting or a hook. Each is a warning,
 * or an error if the crawl would go faster or further without that setting.
 */
export function findMisnamed(spider: Spider, names: Names): Findings {
  const findings: Findings = { errors: [], warnings: [] };
  const code = new OwnCode(spider);
  for (const member of membersOf(spider).filter(({ name }) => !names.isExempt(name))) {
    for (const guess of guessesAt(member, names.known)) {
      const { meant, key, value } = guess;
      const isGiven = isDeclared(spider, meant) || names.overridden.includes(meant);
      if (isGiven || (meant === "startUrls" && spider.startRequests)) continue;
      if (code.reads(member.name, key)) continue;
      const isDefault = value == null || (meant === "autoThrottle" && value === true);
      const isError = isRestraint(meant) && !isDefault;
      const wayOut = isError ? ` If it is your own, begin its name with "_".` : "";
      findings[isError ? "errors" : "warnings"].push(describe(member, guess) + wayOut);
    }
  }
  return findings;
}

/** A project's value does not count, or it would stand in silence where the spider meant its own. */
export function isDeclared(spider: Spider, name: string): boolean {
  return name in spider && !configOf(spider)?.names.includes(name);
}

function membersOf(spider: Spider): Member[] {
  const prototypes = prototypesOf(spider);
  const of = (holder: object, owner: object): Member[] =>
    Object.entries(Object.getOwnPropertyDescriptors(holder)).map(([name, descriptor]) => ({
      name,
      descriptor,
      owner,
      isStatic: owner !== spider,
    }));
  return [
    ...[spider, ...prototypes].flatMap((holder) => of(holder, spider)),
    ...prototypes.flatMap(({ constructor }) => of(constructor, constructor)),
  ];
}

function guessesAt(member: Member, known: readonly string[]): Guess[] {
  const { name, descriptor } = member;
  if (SETTINGS_OBJECT_NAME.test(foldName(name)) && !guessAt(name, known)) {
    return Object.entries(contentsOf(member)).flatMap(([key, value]) => {
      const meant = key !== "name" && typeof value !== "function" && guessAt(key, SETTING_NAMES);
      return meant ? [{ meant, key, value }] : [];
    });
  }
  const meant = guessAt(name, known);
  // A method can only have been meant as a hook, and a value only as a setting.
  if (!meant || isSettingName(meant) === (typeof descriptor.value === "function")) return [];
  return [{ meant, value: descriptor.get ? descriptor : descriptor.value }];
}

function guessAt(name: string, known: readonly string[]): string | undefined {
  return ORDINARY_NAMES.includes(name) ? undefined : ourNameFor(name, known);
}

function contentsOf({ owner, name }: Member): Record<string, unknown> {
  try {
    const value: unknown = Reflect.get(owner, name);
    return isPlainObject(value) ? { ...value } : {};
  } catch {
    return {}; // A getter that works only once the crawl has begun.
  }
}

function describe({ name, isStatic }: Member, { meant, key }: Guess): string {
  const written = isStatic ? `static ${name}` : name;
  if (key !== undefined) {
    return `${written}.${key} is not read. Declare it on the spider itself, as the field ${meant}.`;
  }
  const fix = isStatic ? `${meant}, without "static"` : meant;
  return `${written} means nothing to the crawler. Did you mean ${fix}?`;
}
