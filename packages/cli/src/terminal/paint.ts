import { styleText } from "node:util";

export type Style = "bold" | "dim" | "red" | "yellow" | "cyan";

/** Styles text for standard error, if that is a terminal and `NO_COLOR` is not set. */
export function paint(style: Style, text: string): string {
  const { stderr } = process;
  return stderr.isTTY && stderr.hasColors() ? styleText(style, text, { stream: stderr }) : text;
}
