import type { Context } from "../context/context.js";
import type { CookieJars } from "../cookies/cookie-jars.js";
import type { Progress } from "./progress.js";

// What a crawl holds in memory and a saved job carries over. Each is loaded, then kept noted.

export async function restoreStats({ job, stats, tallies }: Context): Promise<void> {
  const text = await job.readNote("stats");
  if (text) stats.restore(text);
  for await (const [name, tally] of job.readNotes("tally/")) {
    Object.assign(tallies.of(name.slice("tally/".length)), JSON.parse(tally));
  }
}

export async function carryStats(context: Context, progress: Progress): Promise<void> {
  const { stats, tallies } = context;
  await restoreStats(context);
  progress.keepNote("stats", () => stats.save());
  const dropped: string[] = [];
  tallies.onDrop = (domain) => void dropped.push(domain);
  progress.takeNotes((notes) => {
    for (const domain of dropped.splice(0)) notes.set(`tally/${domain}`, undefined);
  });
}

export async function carryCookies(
  { job }: Context,
  progress: Progress,
  cookies: CookieJars,
): Promise<void> {
  for await (const [name, text] of job.readNotes("cookies/")) {
    cookies.restore(name.slice("cookies/".length), text);
  }
  progress.takeNotes((notes) => {
    for (const [key, text] of cookies.takeChanges()) notes.set(`cookies/${key}`, text);
  });
}
