import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, dirname, extname, join, parse, resolve } from "node:path";
import { type ProjectSettings, SetupError } from "@crawl/core";
import type { Command } from "commander";
import { parseUrl } from "../flags/url.js";
import { configFor, configIn, readConfig, warnIfOutOfReach } from "../loader/config.js";
import { hasSpidersName, spiderFiles } from "../loader/spider-files.js";
import { printNotice } from "../terminal/messages.js";

const SPIDERS = "spiders";
const EXAMPLES = `
In a folder with a crawl.config.ts and spiders/, a bare name goes into spiders/.

Examples:
  crawl new books https://example.com/catalogue/
  crawl new spiders/news example.com
  crawl new books example.com --project`;

export function addNewCommand(program: Command): void {
  program
    .command("new")
    .description("write a polite spider to start from")
    .argument("<name>", "its name, or a path; the file is NAME.ts")
    .argument("[url]", "where it starts (default: https://example.com/)", parseUrl)
    .option("--project", "begin a project too: crawl.config.ts, and the spider in spiders/")
    .addHelpText("after", EXAMPLES)
    .action((name: string, url = new URL("https://example.com/"), { project = false }) =>
      create(name, url, project),
    );
}

async function create(path: string, url: URL, beginsProject: boolean): Promise<void> {
  if (path.includes("://") || /^\.[cm]?js$/.test(extname(path))) {
    throw new SetupError("The name comes first, and the file is TypeScript: crawl new NAME [URL]");
  }
  const name = basename(path).replace(/\.ts$/, "");
  const className = classNameFor(name);
  const folder = folderFor(path, beginsProject);
  const file = join(folder, `${name}.ts`);
  if (!hasSpidersName(file))
    throw new SetupError(`A project would pass ${file} over, for its name. Choose another.`);
  let config = configFor(folder);
  if (config || beginsProject) checkIsFree(name, file);

  const written = [file];
  if (beginsProject && !config) {
    config = join(folder, "../crawl.config.ts");
    write(config, configTemplate(basename(resolve(folder, ".."))));
    written.unshift(config);
  }
  const shared = config ? (await readConfig(config, ".")).settings : {};
  write(file, template(name, className, url, shared));
  warnIfOutOfReach([file]);

  const commands = [`run ${quote(file)} -o items.jsonl`];
  if (config) commands.push(`run ${quote(folder)} -O 'out/{name}.jsonl'`);
  const lines = commands.map((command) => `\n  npx --no crawl ${command}`).join("");
  printNotice(
    `Wrote ${written.join(" and ")}. Run it${config ? ", or all the spiders," : ""} with:${lines}`,
  );
}

function folderFor(path: string, beginsProject: boolean): string {
  const folder = dirname(path);
  if (beginsProject) return basename(resolve(folder)) === SPIDERS ? folder : join(folder, SPIDERS);
  return path === basename(path) && configIn(".") && existsSync(SPIDERS) ? SPIDERS : folder;
}

/** A second spider of one name would stop the whole project. Files stand for names, to load none. */
function checkIsFree(name: string, file: string): void {
  const others = existsSync(dirname(file)) ? spiderFiles([dirname(file)]) : [];
  const isNamesake = (other: string): boolean =>
    parse(other).name.toLowerCase() === name.toLowerCase();
  const taken = existsSync(file) ? file : others.find(isNamesake);
  if (taken) throw new SetupError(`${taken} exists already. Choose another name.`);
}

function write(file: string, source: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, source, { flag: "wx" });
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    const exists = code === "EEXIST" && syscall === "open";
    const problem = exists ? `${file} exists already` : `Cannot write ${file} (${code})`;
    throw new SetupError(`${problem}. Choose another name.`, { cause });
  }
}

function quote(path: string): string {
  return /^[\w./-]+$/.test(path) ? path : JSON.stringify(path);
}

function classNameFor(name: string): string {
  const words = name.match(/\p{ID_Continue}+/gu)?.flatMap((word) => word.split("_")) ?? [];
  const joined = words.map((word) => word.replace(/^./u, (first) => first.toUpperCase())).join("");
  if (!joined)
    throw new SetupError("A spider's name needs a letter or a digit, as in: crawl new books");
  const stem = joined.replace(/Spider$/, "");
  return /^\p{ID_Start}/u.test(stem) ? `${stem}Spider` : `My${stem}Spider`;
}

/** robots.txt is read for this name, and a header holds only ASCII. */
function agentFor(name: string): string {
  return `${name.match(/[a-z\d]+/gi)?.join("-") ?? "my"}-crawler/0.1`;
}

function agentNote(agent: string): string {
  return `// Add how a site's owner can reach you, as in "${agent} (+mailto:you@example.com)".`;
}

function configTemplate(projectName: string): string {
  const agent = agentFor(projectName);
  return `import type { ProjectSettings } from "@crawl/core";

// For every spider in this folder and one folder down. A spider's own fields outrank these.
export default {
  ${agentNote(agent)}
  userAgent: "${agent}",

  downloadDelay: 1, // Seconds between two requests to one domain.
  concurrentRequestsPerDomain: 2,
} satisfies ProjectSettings;
`;
}

/** It leaves out what the project sets, since a field would outrank that. */
function template(name: string, className: string, url: URL, shared: ProjectSettings): string {
  const agent = agentFor(name);
  const fields = Object.entries({
    userAgent: `${agentNote(agent)}\n  override userAgent = "${agent}";\n`,
    downloadDelay: "override downloadDelay = 1; // Seconds between two requests to one domain.",
    concurrentRequestsPerDomain: "override concurrentRequestsPerDomain = 2;",
  }).flatMap(([setting, lines]) => (setting in shared ? [] : `  ${lines}\n`));
  return `import { type Response, Spider } from "@crawl/core";

export default class ${className} extends Spider {
  override name = ${JSON.stringify(name)};
  override startUrls = [${JSON.stringify(url.href)}];
  override allowedDomains = [${JSON.stringify(url.hostname.replace(/^www\.(?=.+\.)/, ""))}];

${fields.join("")}  override maxPages = 10; // Remove this once the items look right.

  override async *parse(response: Response) {
    yield { url: response.url, title: response.css("title::text").get() };
    // links() leaves out videos, images, archives and the like.
    yield* response.followAll(response.links({ skipNofollow: "page" }));
  }
}
`;
}
