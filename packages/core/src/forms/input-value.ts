import type { Control } from "./controls.js";

const NUMBER = /^-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?$/i;
const MONTH = String.raw`\d{4,}-(?:0[1-9]|1[0-2])`;
const DATE = String.raw`${MONTH}-(?:0[1-9]|[12]\d|3[01])`;
const TIME = String.raw`(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d{1,3})?)?`;
/** An input of these types is empty unless its value has the right form. */
const FORMS = new Map([
  ["number", NUMBER],
  ["month", new RegExp(`^${MONTH}$`)],
  ["week", /^\d{4,}-W(?:0[1-9]|[1-4]\d|5[0-3])$/],
  ["date", new RegExp(`^${DATE}$`)],
  ["time", new RegExp(`^${TIME}$`)],
  ["datetime-local", new RegExp(`^${DATE}[T ]${TIME}$`)],
]);

/** What an input that can be typed in or slid holds, before anyone touches it. */
export function inputValue({ type, attrib }: Control): string {
  const value = (attrib.value ?? "").replace(/[\r\n]/g, "");
  if (type === "range") return sliderValue(attrib);
  if (type === "color") return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : "#000000";
  if (type === "email" || type === "url") return value.trim();
  return FORMS.get(type)?.test(value) === false ? "" : value;
}

/** A slider starts in the middle, and rests only on a step between its ends. */
function sliderValue(attrib: Record<string, string>): string {
  const given = (name: string): number | undefined =>
    NUMBER.test(attrib[name] ?? "") ? Number(attrib[name]) : undefined;
  const min = given("min") ?? 0;
  const max = Math.max(min, given("max") ?? 100);
  let value = Math.min(max, Math.max(min, given("value") ?? (min + max) / 2));
  if (attrib.step?.toLowerCase() !== "any") {
    const step = Math.max(0, given("step") ?? 0) || 1;
    const base = given("min") ?? given("value") ?? 0;
    value = rounded(base + Math.round(rounded((value - base) / step)) * step);
    if (value > max) value -= step;
    else if (value < min) value += step;
  }
  return String(rounded(value));
}

/** Without the error of binary fractions, which would make three steps of 0.1 more than 0.3. */
function rounded(number: number): number {
  return Number(number.toPrecision(15));
}
