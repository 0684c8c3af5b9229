import { detached } from "@crawl/html";
import type { AnyNode, BinaryExpression, Literal, Property, UnaryExpression } from "acorn";
import { messageOf } from "../checks/message-of.js";
import { parseJson } from "../json/exact-json.js";

const CONSTANTS = new Map([
  ["undefined", undefined],
  ["NaN", NaN],
  ["Infinity", Infinity],
]);

/** A piece of syntax has no value until code is run. Like acorn's errors, it has a `pos`. */
class NotDataError extends Error {
  readonly pos: number;

  constructor(node: AnyNode, message = "It is code, not plain data") {
    super(message);
    this.pos = node.start;
  }
}

/** The value that a literal spells out, in any of the forms that a minifier gives it. */
export function plainValue(node: AnyNode): unknown {
  switch (node.type) {
    case "ObjectExpression":
      return Object.fromEntries(
        node.properties.map((property) => {
          if (property.type !== "Property") throw new NotDataError(property);
          return [keyOf(property), plainValue(property.value)];
        }),
      );
    case "ArrayExpression":
      return node.elements.map((element) => element && plainValue(element));
    case "Literal":
      return literalValue(node);
    case "TemplateLiteral":
      if (node.expressions[0]) throw new NotDataError(node.expressions[0]);
      return detached(node.quasis[0]!.value.cooked!);
    case "Identifier":
      if (CONSTANTS.has(node.name)) return CONSTANTS.get(node.name);
      break;
    case "UnaryExpression":
      return unaryValue(node);
    case "BinaryExpression":
      return binaryValue(node);
    case "AssignmentExpression":
      if (node.operator === "=") return plainValue(node.right);
      break;
    case "CallExpression":
      if (isJsonParse(node) && node.arguments.length === 1) return jsonValue(node.arguments[0]!);
  }
  throw new NotDataError(node);
}

/** The value of the JSON in a string. */
export function jsonValue(node: AnyNode): unknown {
  const json = plainValue(node);
  try {
    return parseJson(String(json));
  } catch (error) {
    throw new NotDataError(node, `Its string is not JSON (${messageOf(error)})`);
  }
}

export function isJsonParse(node: AnyNode): boolean {
  if (node.type !== "CallExpression" || node.callee.type !== "MemberExpression") return false;
  const { object, property, computed } = node.callee;
  return !computed && isNamed(object, "JSON") && isNamed(property, "parse");
}

function isNamed(node: AnyNode, name: string): boolean {
  return node.type === "Identifier" && node.name === name;
}

function keyOf({ key, computed }: Property): string {
  return key.type === "Identifier" && !computed ? key.name : String(plainValue(key));
}

function literalValue(node: Literal): unknown {
  const { value, raw = "" } = node;
  if (node.regex) throw new NotDataError(node);
  if (typeof value === "string") return detached(value);
  const hasLostDigits = !Number.isSafeInteger(value) && /^[1-9]\d*$/.test(raw);
  return hasLostDigits ? BigInt(raw) : value;
}

function unaryValue(node: UnaryExpression): unknown {
  const value = plainValue(node.argument);
  if (node.operator === "!") return !value;
  if (node.operator === "void") return undefined;
  if (typeof value === "number" || typeof value === "bigint") {
    if (node.operator === "-") return -value;
    if (node.operator === "+") return value;
  }
  throw new NotDataError(node);
}

/** Pages write `"</scr" + "ipt>"` for a string, and minifiers write `1/0` for `Infinity`. */
function binaryValue(node: BinaryExpression): unknown {
  const [left, right] = [plainValue(node.left), plainValue(node.right)];
  if (node.operator === "+" && typeof left === "string" && typeof right === "string") {
    return left + right;
  }
  if (node.operator === "/" && typeof left === "number" && right === 0) return left / right;
  throw new NotDataError(node);
}
