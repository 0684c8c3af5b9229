// A project's crawl.config.ts, and how it goes together with a spider's own fields.

import { isPlainObject } from "../checks/plain-object.js";
import type { ProjectSettings } from "../spider/declared-settings.js";
import { presets, type Spider } from "../spider/spider.js";
import { hostOf } from "./network-checks.js";

/** A project's settings, which have passed their checks. */
export interface Config {
  file: string;
  settings: ProjectSettings;
  warnings: readonly string[];
}

/** What a spider has from its project, and did not declare itself. */
interface Inheritance extends Config {
  names: readonly string[];
  /** The keys of `domains`. */
  domains: readonly string[];
}

type Fields = Record<string, any>;

/** How a project's value and a spider's make one. For any other setting, the spider's stands. */
const JOINS: Record<string, (project: any, own: any, spider: Spider) => unknown> = {
  middleware: joinLists,
  pipelines: joinLists,
  throttles: joinLists,
  headers: mergeHeaders,
  domains: mergeDomains,
};

const inheritances = new WeakMap<Spider, Inheritance>();

export function configOf(spider: Spider): Inheritance | undefined {
  return inheritances.get(spider);
}

/** Makes a spider as if the config were its base class, so its field initialisers can read it. */
export function createWithConfig(
  spiderClass: new (args: Record<string, string>) => Spider,
  args: Record<string, string>,
  config: Config,
): Spider {
  // A copy, since a spider may add to its lists and objects, and others have the same config.
  const given: Fields = copyOf(config.settings);
  presets.set(spiderClass, given);
  try {
    const spider = new spiderClass(args);
    inheritances.set(spider, inherit(spider, given, config));
    return spider;
  } finally {
    presets.delete(spiderClass);
  }
}

function inherit(spider: Spider & Fields, given: Fields, config: Config): Inheritance {
  const project: Fields = config.settings;
  const names = Object.keys(given).filter((name) =>
    [undefined, given[name]].includes(spider[name]),
  );
  const domains = domainsOnlyIn(project.domains, spider.domains, given.domains);
  const ownAgent = headersOf(spider.headers)?.["user-agent"];
  const hasOwnAgent = ownAgent && ownAgent !== headersOf(project.headers)?.["user-agent"];

  const fields: Fields = {};
  for (const name of Object.keys(given)) {
    const own = spider[name];
    if (own === undefined) fields[name] = given[name];
    else if (name in JOINS) fields[name] = JOINS[name]!(project[name], own, spider);
  }
  // `userAgent` outranks the header, but not when it is the project's and the header the spider's.
  if (hasOwnAgent && names.includes("userAgent")) fields.userAgent = ownAgent;
  defineFields(spider, fields);
  return { ...config, names, domains };
}

/** `own` may have entries of `given`, the project's copy, which the spider has only taken over. */
function domainsOnlyIn(project?: Fields, own?: Fields, given?: Fields): string[] {
  const declared = Object.entries(own ?? {}).filter(([key, entry]) => entry !== given?.[key]);
  const owns = new Set(declared.map(([key]) => keyOf(key)));
  return Object.keys(project ?? {})
    .map(keyOf)
    .filter((key) => !owns.has(key));
}

/** Defined and not assigned, since the spider may have a getter of the same name. */
export function defineFields(spider: Spider, fields: Fields): void {
  const attributes = { configurable: true, enumerable: true, writable: true };
  for (const [name, value] of Object.entries(fields)) {
    Object.defineProperty(spider, name, { value, ...attributes });
  }
}

/** Steps and schemas stay the objects that they are. */
function copyOf(value: any): any {
  if (Array.isArray(value)) return [...value];
  const fields = fieldsOf(value);
  if (!fields || "~standard" in fields) return value;
  const entries = Object.entries(fields).filter(([, entry]) => entry != null);
  return Object.fromEntries(entries.map(([name, entry]) => [name, copyOf(entry)]));
}

// In these three, a value of the wrong kind is left as it is, for the checks to refuse.

/** A step that the spider lists too, as by `[mine, ...this.pipelines]`, runs once, in that place. */
function joinLists(project: readonly unknown[], own: unknown): unknown {
  return Array.isArray(own) ? [...project.filter((step) => !own.includes(step)), ...own] : own;
}

function mergeHeaders(project: unknown, own: unknown): unknown {
  const owns = headersOf(own);
  if (!owns) return own;
  const kept = Object.entries(fieldsOf(project) ?? {}).filter(
    ([name]) => !Object.hasOwn(owns, name.toLowerCase()),
  );
  return { ...Object.fromEntries(kept), ...fieldsOf(own) };
}

/** A domain that both name keeps each of the project's keys that the spider leaves out. */
function mergeDomains(project: Fields, own: unknown, spider: Spider): unknown {
  if (!isPlainObject(own)) return own;
  const left = { ...project };
  // With a `throttleKey`, two ports of one host may be two domains.
  const twinOf = (key: string): string | undefined =>
    spider.throttleKey ? key : Object.keys(left).find((other) => keyOf(other) === keyOf(key));
  const merged = Object.entries(own).map(([key, overrides]) => {
    const twin = Object.hasOwn(left, key) ? key : (twinOf(key) ?? key);
    const base = left[twin];
    delete left[twin];
    if (!base || !isPlainObject(overrides)) return [key, overrides];
    const declared = Object.entries(overrides).filter(([, value]) => value !== undefined);
    const headers = mergeHeaders(base.headers, overrides.headers ?? {});
    return [key, { ...base, ...Object.fromEntries(declared), ...(base.headers && { headers }) }];
  });
  return { ...left, ...Object.fromEntries(merged) };
}

function keyOf(domain: string): string {
  return hostOf(domain) ?? domain;
}

function fieldsOf(value: unknown): Fields | undefined {
  if (isPlainObject(value)) return value;
  return value instanceof Headers ? Object.fromEntries(value) : undefined;
}

/** By their names in lower case. */
function headersOf(headers: unknown): Fields | undefined {
  const fields = fieldsOf(headers);
  const entries = Object.entries(fields ?? {});
  return fields && Object.fromEntries(entries.map(([name, value]) => [name.toLowerCase(), value]));
}
