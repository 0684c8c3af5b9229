import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "yellow" | "cyan";

/** Styles text for standard error. Node leaves it plain in a pipe, or under `NO_COLOR`. */
export function paint(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stderr });
}
