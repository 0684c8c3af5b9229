import { decodeHTMLAttribute } from "entities/decode";
import { asciiLowerCase } from "../ascii-case.js";
import { elementWeight } from "../depth-limit.js";
import type { Attribute } from "../tree.js";
import { decode, mayHold, spells } from "./page-bytes.js";

/** A row is where an attribute's name starts and ends, then where its value does. */
export const ATTRIBUTE_ROW = 4;

/** The attributes of a page, as offsets into its bytes. An element has the rows from `start` to `end`. */
export class AttributeTable {
  constructor(
    readonly bytes: Buffer,
    public rows: Int32Array,
  ) {}

  /** The row of the first attribute with a name, which is given in lower-case ASCII, or -1. */
  find(start: number, end: number, name: string): number {
    const { bytes, rows } = this;
    for (let row = start; row < end; row += ATTRIBUTE_ROW) {
      const at = rows[row]!;
      if (rows[row + 1]! - at === name.length && spells(bytes, at, name)) return row;
    }
    return -1;
  }

  value(row: number): string {
    const value = decode(this.bytes, this.rows[row + 2]!, this.rows[row + 3]!);
    return value.includes("&") ? decodeHTMLAttribute(value) : value;
  }

  /** Whether a value has a text in it. Most that do not are never decoded. */
  holds(row: number, text: string): boolean {
    const { bytes, rows } = this;
    return mayHold(bytes, rows[row + 2]!, rows[row + 3]!, text) && this.value(row).includes(text);
  }

  all(start: number, end: number): Attribute[] {
    const values = new Map<string, string>();
    for (let row = start; row < end; row += ATTRIBUTE_ROW) {
      const name = asciiLowerCase(decode(this.bytes, this.rows[row]!, this.rows[row + 1]!));
      if (!values.has(name)) values.set(name, this.value(row));
    }
    return Array.from(values, ([name, value]) => ({ name, value }));
  }

  /** An `elementWeight` by bytes, which are never fewer than the characters they stand for. */
  weight(start: number, end: number): number {
    const { rows } = this;
    let bytes = 0;
    for (let row = start; row < end; row += ATTRIBUTE_ROW)
      bytes += rows[row + 1]! - rows[row]! + rows[row + 3]! - rows[row + 2]!;
    return elementWeight((end - start) / ATTRIBUTE_ROW, bytes);
  }
}
