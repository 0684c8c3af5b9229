import { foldName, nearestName } from "../checks/nearest-name.js";
import { checkOptionNames } from "../checks/check.js";
import type { RequestOptions } from "../request/request-options.js";
import { Request } from "../request/request.js";
import { OwnCode } from "../settings/own-code.js";
import { SetupError } from "../setup-error.js";
import { savedHandler } from "../spider/handlers.js";
import type { Spider } from "../spider/spider.js";

const REQUEST_OPTIONS = [
  "callback",
  "errback",
  "meta",
  "priority",
  "headers",
  "render",
  "saveTo",
] as const;

/** What a rule can say of the requests that it makes. */
export type RuleRequestOptions = Pick<RequestOptions, (typeof REQUEST_OPTIONS)[number]>;

/**
 * Checks the rules in one of a spider's fields, and compiles each from its own options and those
 * of its requests, whose handlers are given by name where they have one.
 */
export function compileRules<Rule extends RuleRequestOptions, Compiled>(
  spider: Spider,
  list: { field: string; rules: readonly Rule[]; ownOptions: readonly string[] },
  compile: (rule: Rule, request: RequestOptions) => Compiled,
): Compiled[] {
  const { field, rules, ownOptions } = list;
  if (!Array.isArray(rules) || rules.length === 0) {
    throw new SetupError(
      `${field} must list rules, such as [{ allow: /products/, callback: "parseProduct" }].`,
    );
  }
  return rules.map((rule: Rule, index) =>
    inField(`${field}[${index}]`, () => {
      checkOptionNames(rule, [...ownOptions, ...REQUEST_OPTIONS], "A rule");
      return compile(rule, requestOptionsOf(spider, rule));
    }),
  );
}

/** Reads a field, and names it in any error. */
export function inField<Value>(field: string, read: () => Value): Value {
  try {
    return read();
  } catch (cause) {
    throw new SetupError(`${field}: ${(cause as Error).message}`, { cause });
  }
}

/** A member that is misspelt, or spelt as in Scrapy (`sitemap_rules`), would silently do nothing. */
export function checkSpelling(spider: Spider, names: readonly string[]): void {
  const written = [spider, Object.getPrototypeOf(spider)].flatMap(Object.getOwnPropertyNames);
  for (const name of written.filter((each) => !each.startsWith("_"))) {
    const meant = nearestName(name, names);
    if (!meant || meant === name) continue;
    const isOwn =
      foldName(meant) !== foldName(name) && (meant in spider || new OwnCode(spider).reads(name));
    if (!isOwn) throw new SetupError(`${name} is not read. Rename it to ${meant}.`);
  }
}

function requestOptionsOf(spider: Spider, rule: RuleRequestOptions): RequestOptions {
  const given = REQUEST_OPTIONS.filter((name) => name in rule);
  const options: RequestOptions = Object.fromEntries(given.map((name) => [name, rule[name]]));
  const { callback, errback } = new Request("http://rule.invalid/", options);
  if (callback) options.callback = savedHandler(spider, callback);
  if (errback) options.errback = savedHandler(spider, errback);
  return options;
}
