import { InvalidArgumentError } from "commander";

export function parseCount(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1) return Number(text);
  throw new InvalidArgumentError("Give a whole number of 1 or more.");
}
