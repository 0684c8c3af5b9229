import type { Job } from "@crawl/engine/plugin";
import type { Connection } from "../server/connection.js";

/** The engine's store/notes.ts names the notes. Each kind, such as `failed/`, has a hash of its own. */
export function noteReader(connection: Connection): Pick<Job, "readNote" | "readNotes"> {
  const { prefix } = connection;
  const hashOf = (name: string): string => `${prefix}notes:${/^[^/]*(?=\/)/.exec(name)?.[0] ?? ""}`;
  return {
    readNote: async (name) =>
      (await connection.use((client) => client.hget(hashOf(name), name))) ?? undefined,

    async *readNotes(start) {
      // A scan may give a field twice.
      const seen = new Set<string>();
      let [cursor, fields]: [string, string[]] = ["0", []];
      do {
        [cursor, fields] = await connection.use((client) =>
          client.hscan(hashOf(start), cursor, "COUNT", 500),
        );
        for (let at = 0; at < fields.length; at += 2) {
          const name = fields[at]!;
          if (name.startsWith(start) && !seen.has(name)) yield [name, fields[at + 1]!];
          seen.add(name);
        }
      } while (cursor !== "0");
    },
  };
}
