import { tempFolder } from "crawl-testkit";

const cleanUps: (() => void)[] = [];
process.once("exit", () => cleanUps.forEach((cleanUp) => cleanUp()));

/** An empty folder that lasts as long as this process. */
export function scratchFolder(): string {
  return tempFolder((cleanUp) => cleanUps.push(cleanUp));
}
