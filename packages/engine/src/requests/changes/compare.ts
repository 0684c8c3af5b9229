import { hash } from "node:crypto";

/** The same for two items that differ only in the order of their fields. */
export function versionOf(json: string): string {
  return hash("sha256", inOrder(JSON.parse(json)), "base64url").slice(0, 12);
}

/** Whether a value is the earlier one with at most some parts missing, empty, 0 or false. */
export function isPartOf(value: any, earlier: any): boolean {
  if (!value || value === earlier) return true;
  if (typeof value !== "object") return false;
  if (!Array.isArray(value))
    return Object.keys(value).every((name) => isPartOf(value[name], earlier?.[name]));
  let matched = 0;
  for (const entry of Array.isArray(earlier) ? earlier : [])
    if (isPartOf(value[matched], entry)) matched++;
  return matched >= value.length;
}

function inOrder(value: any): string {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(inOrder).join()}]`;
  const names = Object.keys(value).sort();
  return `{${names.map((name) => JSON.stringify(name) + inOrder(value[name])).join()}}`;
}
