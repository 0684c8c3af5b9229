import { hash } from "node:crypto";
import { type RunOptions, SetupError, SitemapSpider, type Spider } from "@crawl/core";
import { redactUrl } from "@crawl/core/internal";
import type { Logger } from "pino";
import type { Owner } from "./notes.js";

/** A saved job, as a run finds it. */
export interface FoundJob {
  owner: Owner | undefined;
  isFinished: boolean;
  /** Other processes are working on it. */
  isInUse?: boolean;
  /** For messages: "The job in books", and how to get another. */
  title: string;
  elsewhere: string;
}

export async function ownerOf(spider: Spider, { urls, retryFailed }: RunOptions): Promise<Owner> {
  const who = { name: spider.name ?? "", args: digestOfArgs(spider) };
  if (retryFailed) return who;
  if (urls !== undefined) return { ...who, source: "list", starts: await digestOfList(urls) };
  const declared = declaredStarts(spider);
  if (declared.length === 0) return { ...who, source: "code" };
  return { ...who, source: "fields", starts: digestOf(declared.map(redactUrl)) };
}

/**
 * Throws a `SetupError` if the job is another crawl's. Tells whether the run is to add its own start
 * requests to the pass and become its owner, as cron's must on the night after one that was cut short.
 */
export function claimJob(job: FoundJob, own: Owner, { recrawl }: RunOptions, log: Logger): boolean {
  const { owner, title, elsewhere } = job;
  if (!owner) return false;
  const beginsPass = job.isFinished && recrawl;
  const difference = beginsPass ? undefined : differenceOf(owner, own);
  if (!difference) {
    const doubt = renamingOf(owner, own) ?? (beginsPass ? undefined : doubtOf(owner, own));
    if (doubt) log.warn(`${title} was begun ${doubt}. If this is another crawl, ${elsewhere}.`);
    return false;
  }
  const found = `${title} was begun ${difference}`;
  if (recrawl && !job.isInUse && owner.name === own.name) {
    log.warn(`${found}. Its pass is unfinished, so this run's start requests are added to it.`);
    return true;
  }
  throw new SetupError(`${found}. If this is another crawl, ${elsewhere}. ${wayOn(job, own)}`);
}

/** What shows that the two would crawl different things. */
function differenceOf(owner: Owner, own: Owner): string | undefined {
  if (!owner.source || !own.source) return undefined;
  const areKnown = owner.starts !== undefined && own.starts !== undefined;
  if (areKnown && owner.starts === own.starts) return undefined;
  if (owner.name !== own.name) return bySpider(owner, own);
  if (owner.source !== "list" && own.source !== "list") {
    // With the same arguments, it is the spider's own code that varies them, as by the date.
    if (owner.args === own.args) return undefined;
    return `with other arguments, ${areKnown ? "and" : "which may give"} other start URLs`;
  }
  if (owner.source !== own.source)
    return owner.source === "list" ? "with --urls" : "without --urls";
  return areKnown ? "with another list of URLs" : undefined;
}

/** What is unusual about a run that is let into a pass. */
function doubtOf(owner: Owner, own: Owner): string | undefined {
  if (owner.args !== own.args) return "with other arguments, and does not start over for new ones";
  if (owner.source === "list" && own.source === "list" && !(owner.starts && own.starts))
    return "with a list that cannot be compared with this one, since a pipe was too long or slow";
  return undefined;
}

/** "default" is what JavaScript calls an anonymous class, and so tells nothing. */
function renamingOf(owner: Owner, own: Owner): string | undefined {
  return [own.name, "default"].includes(owner.name) ? undefined : bySpider(owner, own);
}

function bySpider(owner: Owner, own: Owner): string {
  return `by the spider "${owner.name}", and this is "${own.name}"`;
}

function wayOn({ owner, isFinished, isInUse }: FoundJob, own: Owner): string {
  if (isFinished) return "Otherwise add --recrawl, to begin a new pass.";
  if (owner!.name !== own.name)
    return `Otherwise keep name = ${JSON.stringify(owner!.name)} in the spider until the pass ends.`;
  return isInUse
    ? "Otherwise run it as its workers are run, or with --recrawl once they have ended."
    : "Otherwise run it as it was begun, or add --recrawl to add these start URLs to its pass.";
}

/** None if code makes them, which cannot be called ahead: it may fetch, or empty a queue. */
function declaredStarts(spider: Spider & Pick<SitemapSpider, "sitemapUrls">): string[] {
  const { startRequests, startUrls = [] } = spider;
  if (startRequests === SitemapSpider.prototype.startRequests && !spider.onStart)
    return [spider.sitemapUrls ?? [], startUrls].flat().map(String);
  return startRequests ? [] : startUrls.map(String);
}

async function digestOfList(file: string): Promise<string | undefined> {
  const content = await import("../url-list/content.js");
  return content.digestOfList(file).catch((cause: Error) => {
    throw new SetupError(`Cannot read URLs from ${file}: ${cause.message}.`, { cause });
  });
}

/** Credentials are left out, since they are renewed. They are known by name, or by their header. */
function digestOfArgs({ args, headers = {} }: Spider): string {
  const credentials = Object.entries(headers).flatMap(([name, value]) =>
    namesSecret(name) ? [value, ...String(value).split(/[\s=;]/)] : [],
  );
  // By their descriptors, since the command line warns of an argument that is never read.
  const pairs = Object.entries(Object.getOwnPropertyDescriptors(args)).flatMap(([key, { value }]) =>
    typeof value !== "string" || namesSecret(key) || credentials.includes(value)
      ? []
      : [`${key}=${value}`],
  );
  // Too short to confirm a guess at a password that goes by another name.
  return digestOf(pairs).slice(0, 4);
}

/** Whatever the log would hide in a URL, and the names that only headers have. */
function namesSecret(name: string): boolean {
  const parameter = `?${name}=value`;
  return redactUrl(parameter) !== parameter || /authorization|cookie|session/i.test(name);
}

function digestOf(texts: readonly string[]): string {
  return hash("sha256", JSON.stringify(texts.toSorted())).slice(0, 8);
}
