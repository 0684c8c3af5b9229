// The validator, for settings and options alike: small checks that combine into larger ones.

import { inspect } from "node:util";
import { parseDurationMs } from "./duration.js";
import { shownUrl } from "./excerpt.js";
import { nearestName } from "./nearest-name.js";
import { isPlainObject } from "./plain-object.js";
import { redactAnyLogin } from "./redact.js";

/** A value that the user gave is wrong. The message says which, and what it should be. */
export class BadValueError extends TypeError {}

/** Gives a value in the form that the engine uses, or throws a `BadValueError` that names `path`. */
export type Check<T> = (value: unknown, path: string) => T;
type Checked<Shape extends Record<string, Check<unknown>>> = {
  [Key in keyof Shape]?: ReturnType<Shape[Key]>;
};

export function reject(path: string, expected: string, value: unknown): never {
  throw new BadValueError(`${path} must be ${expected}, not ${describe(value)}.`);
}

/** The insides of objects and the passwords of URLs are left out: they may be credentials. */
function describe(value: unknown): string {
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return "a list";
  if (value instanceof Promise) return "a promise";
  if (value instanceof URL) return describe(value.href);
  if (typeof value === "object" && value !== null) return "an object";
  if (typeof value !== "string") return inspect(value);
  return JSON.stringify(shownUrl(redactAnyLogin(value)));
}

export function when<T>(isValid: (value: any) => boolean, expected: string): Check<T> {
  return (value, path) => (isValid(value) ? (value as T) : reject(path, expected, value));
}

export const boolean = when<boolean>((value) => typeof value === "boolean", "true or false");

export const text = when<string>(
  (value) => typeof value === "string" && value.trim() !== "",
  "a string that is not empty",
);

export const byteCount = when<number>(
  (value) => typeof value === "number" && value >= 1,
  "a number of bytes",
);

export function wholeNumber(least: number): Check<number> {
  return when(
    (value) => Number.isInteger(value) && value >= least,
    `a whole number, ${least} or more`,
  );
}

/** A whole number, or `Infinity` for no limit. */
export function cap(least: number): Check<number> {
  return when(
    (value) => value === Infinity || (Number.isInteger(value) && value >= least),
    `a whole number, ${least} or more (leave it out for no limit)`,
  );
}

const DURATION = 'a number of seconds or a string such as "500ms", "2s", "10m", "1h" or "7d"';

export const durationMs: Check<number> = (value, path) =>
  parseDurationMs(value) ?? reject(path, DURATION, value);

export const positiveDurationMs: Check<number> = (value, path) =>
  durationMs(value, path) || reject(path, "longer than zero", value);

export function orForever(check: Check<number>): Check<number> {
  return (value, path) => (value === Infinity ? value : check(value, path));
}

export function listOf<T>(check: Check<T>, example: string): Check<readonly T[]> {
  return (value, path) =>
    Array.isArray(value)
      ? Array.from(value, (entry, index) => check(entry, `${path}[${index}]`))
      : reject(path, `a list such as ${example}`, value);
}

export function oneOrMany<T>(check: Check<T>): Check<readonly T[]> {
  return (value, path) =>
    Array.isArray(value) ? listOf(check, "")(value, path) : [check(value, path)];
}

/** An object with these keys and no others. Keys whose values are null or undefined are dropped. */
export function objectOf<Shape extends Record<string, Check<unknown>>>(
  shape: Shape,
  expected: string,
): Check<Checked<Shape>> {
  return (value, path) => {
    if (!isPlainObject(value)) reject(path, expected, value);
    const checked: Record<string, unknown> = {};
    for (const [key, entry] of Object.entries(value)) {
      if (!Object.hasOwn(shape, key)) throw unknownName(path, "key", key, Object.keys(shape));
      if (entry != null) checked[key] = shape[key]!(entry, `${path}.${key}`);
    }
    return checked as Checked<Shape>;
  };
}

/** `owner` is what takes the options, as the error should name it. */
export function checkOptionNames(options: object, known: readonly string[], owner: string): void {
  if (!isPlainObject(options)) {
    throw new BadValueError(`${owner} takes an object of options: ${known.join(", ")}.`);
  }
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown !== undefined) throw unknownName(owner, "option", unknown, known);
}

export function unknownName(
  owner: string,
  noun: "key" | "option",
  name: string,
  known: readonly string[],
): BadValueError {
  const meant = nearestName(name, known);
  const fix = meant ? `Did you mean ${meant}?` : `Its ${noun}s are: ${known.join(", ")}.`;
  return new BadValueError(`${owner} has no ${noun} "${name}". ${fix}`);
}

/** Changes what a check gives, such as to fill in defaults or to rename keys. */
export function mapped<T, Result>(check: Check<T>, change: (checked: T) => Result): Check<Result> {
  return (value, path) => change(check(value, path));
}

/** Reads `true` as `{}`, a feature turned on with its default options. */
export function switchable<T>(check: Check<T>): Check<T | false> {
  return (value, path) => {
    if (value === false) return false;
    return check(value === true ? {} : value, path);
  };
}
