import { InvalidArgumentError } from "commander";

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port number, such as 9464.");
}
