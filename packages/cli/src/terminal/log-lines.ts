import { parseJson, stringifyJson } from "@crawl/core/internal";
import { usersFrames } from "./describe-error.js";
import { print } from "./messages.js";
import { paint, type Style } from "./paint.js";
import { printable, printableLine } from "./printable.js";

interface LogRecord {
  level: number;
  time: number;
  msg?: unknown;
  spider?: unknown;
  url?: unknown;
  err?: { type?: string; message?: string; stack?: string };
}

const LEVELS: Record<number, [label: string, style: Style]> = {
  10: ["trace", "dim"],
  20: ["debug", "dim"],
  30: ["info", "cyan"],
  40: ["warn", "yellow"],
  50: ["error", "red"],
  60: ["fatal", "red"],
};

export const stderrLog = { write: (line: string): void => printLogLine(line, false) };
/** A terminal gets the spider's name before each message. */
export const projectLog = { write: (line: string): void => printLogLine(line, true) };

/** Takes one of pino's JSON lines. A terminal gets it in words, and a pipe as it is. */
function printLogLine(line: string, namesSpider: boolean): void {
  print(process.stderr.isTTY ? formatLogLine(line, namesSpider) : printable(line.trimEnd()));
}

export function formatLogLine(line: string, namesSpider = false): string {
  const { level, time, msg = "", url, err, ...fields }: LogRecord = parseJson(line);
  const spider = namesSpider && "spider" in fields && `[${asText(fields.spider)}]`;
  if (spider) delete fields.spider;
  const [label, style] = LEVELS[level] ?? ["log", "dim"];
  const message = asText(msg);
  // Leave out the fields whose text is already in the message.
  const isNotInMessage = (value: unknown): boolean =>
    typeof value !== "string" || !message.includes(value);
  const details = Object.entries(fields)
    .filter(([, value]) => isNotInMessage(value))
    .map(([name, value]) => `${name}=${asText(value)}`);
  if (url !== undefined && isNotInMessage(url)) details.unshift(asText(url));

  const heading = [
    paint("dim", new Date(time).toTimeString().slice(0, 8)),
    paint(style, label.padEnd(5)),
    spider && printableLine(spider),
    printableLine(message),
    details.length > 0 && paint("dim", printableLine(details.join(" "))),
  ];
  const cause =
    err?.message && isNotInMessage(err.message) ? [`  ${err.type ?? "Error"}: ${err.message}`] : [];
  const below = [...cause, ...usersFrames(err?.stack)].map(printableLine);
  return [heading.filter(Boolean).join(" "), ...below].join("\n");
}

function asText(value: unknown): string {
  return typeof value === "string" ? value : stringifyJson(value);
}
