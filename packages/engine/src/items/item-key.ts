import { hash } from "node:crypto";
import type { Spider } from "@crawl/core";
import type { Settings } from "@crawl/core/internal";
import { isFilled } from "../stats/field-fill.js";
import { encodeItem } from "./encode-item.js";

/** An item's identity. */
export interface ItemKey {
  /** The field's value as JSON, or an array of them. */
  readonly json: string;
  /** The same in 24 hex digits, for the store. */
  readonly digest: string;
}

/** Throws if the key, or any part of it, is missing or empty. */
export function keyOfItem(
  item: any,
  itemKey: NonNullable<Settings["itemKey"]>,
  spider: Spider,
): ItemKey {
  const fieldOf = (name: string): unknown => {
    const value = item instanceof Map ? item.get(name) : item[name];
    if (isFilled(value)) return value;
    throw new TypeError(`Its ${name} is missing or empty, and itemKey needs it. ${FIX}`);
  };
  const key =
    typeof itemKey === "function"
      ? itemKey.call(spider, item)
      : typeof itemKey === "string"
        ? fieldOf(itemKey)
        : itemKey.map(fieldOf);
  if (key instanceof Promise) throw new TypeError("itemKey() must give the key, not a promise.");
  if (!isFilled(key) || ![key].flat().every(isFilled))
    throw new TypeError(`itemKey() gave a key that is missing or empty. ${FIX}`);
  const json = encodeItem(key);
  return { json, digest: hash("sha256", json).slice(0, 24) };
}

const FIX = "Fill it, or drop such items in a pipeline.";
