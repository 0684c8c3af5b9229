import { hash } from "node:crypto";
import type { Spider } from "@crawl/core";
import type { Job } from "../job/job.js";

export const OWNER_NOTE = "owner";

/** Who began a pass. The arguments may hold a password, so only a short digest of them is kept. */
export interface Owner {
  name: string;
  args: string;
}

export function ownerOf({ name = "", args }: Spider): Owner {
  // By their descriptors, since the command line warns of an argument that is never read.
  const pairs = Object.entries(Object.getOwnPropertyDescriptors(args)).flatMap(([key, { value }]) =>
    typeof value === "string" ? [`${key}=${value}`] : [],
  );
  return { name, args: hash("sha256", JSON.stringify(pairs.sort())).slice(0, 4) };
}

/** A warning, if the job's pass was begun by somebody else. It may be meant, as a new name is. */
export async function checkOwner(
  job: Job,
  { name, args }: Owner,
  isNewPass: boolean,
): Promise<string | undefined> {
  const text = await job.readNote(OWNER_NOTE);
  if (!text) return undefined;
  const owner: Owner = JSON.parse(text);
  const fix = "If this is another crawl, give it a --state folder of its own.";
  if (owner.name !== name) {
    return `The job was begun by the spider "${owner.name}", and this is "${name}". ${fix}`;
  }
  if (isNewPass || owner.args === args) return undefined;
  return `This pass was begun with other arguments, and does not start over for new ones. ${fix}`;
}
