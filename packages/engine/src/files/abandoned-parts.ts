import { opendir, rm, stat } from "node:fs/promises";
import { join } from "node:path";

/** A monthly job can still carry its parts on. */
const ABANDONED_AFTER_MS = 35 * 24 * 3_600_000;
/** The part, its version or its decoded copy. */
const PART_NAME = /^(\.crawl-[0-9a-f]{32}\.part)(?:\.json|\.plain)?$/;

/** Removes the parts in a folder that no run has added to for weeks. One that cannot be removed stays. */
export async function removeAbandonedParts(folder: string): Promise<void> {
  const isRecent = async (name: string): Promise<boolean> => {
    const found = await stat(join(folder, name)).catch(() => undefined);
    return found !== undefined && Date.now() - found.mtimeMs < ABANDONED_AFTER_MS;
  };
  // A folder may allow writing and not listing.
  const entries = await opendir(folder, { bufferSize: 1024 }).catch(() => []);
  for await (const { name } of entries) {
    const part = PART_NAME.exec(name)?.[1];
    if (!part || (await isRecent(name)) || (await isRecent(part))) continue;
    await rm(join(folder, name)).catch(() => {});
  }
}
