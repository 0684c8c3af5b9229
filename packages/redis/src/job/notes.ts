import type { Redis } from "ioredis";
import type { Session } from "./session.js";

type Place = Pick<Session, "link" | "prefix">;

/** Notes are kept in one hash for each first part of their names, such as `failed/`. */
export function shelfOf(name: string): string {
  return name.slice(0, Math.max(0, name.indexOf("/")));
}

export async function readNote({ link, prefix }: Place, name: string): Promise<string | undefined> {
  const text = await link.use((client) => client.hget(`${prefix}notes:${shelfOf(name)}`, name));
  return text ?? undefined;
}

export async function* readNotes(
  { link, prefix }: Place,
  start: string,
): AsyncIterable<[name: string, text: string]> {
  const shelf = `${prefix}notes:${shelfOf(start)}`;
  // A scan may give a field twice.
  const seen = new Set<string>();
  let cursor = "0";
  do {
    const scan = (client: Redis): Promise<[string, string[]]> =>
      client.hscan(shelf, cursor, "COUNT", 500);
    const [next, fields] = await link.use(scan);
    for (let at = 0; at < fields.length; at += 2) {
      const name = fields[at]!;
      if (name.startsWith(start) && !seen.has(name)) yield [name, fields[at + 1]!];
      seen.add(name);
    }
    cursor = next;
  } while (cursor !== "0");
}
