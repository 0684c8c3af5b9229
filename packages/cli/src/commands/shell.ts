import { once } from "node:events";
import { Request, type Response, Spider } from "@crawl/core";
import type { Command } from "commander";
import prettyBytes from "pretty-bytes";
import { settingsFrom } from "../flags/settings.js";
import { addRenderFlag, addSetFlag, type SpiderFlags } from "../flags/spider-flags.js";
import { parseUrl } from "../flags/url.js";
import { compileCode, show } from "../one-page/evaluate.js";
import { withEngine } from "../one-page/with-engine.js";
import { printNotice } from "../terminal/messages.js";
import { printable } from "../terminal/printable.js";

interface ShellFlags extends SpiderFlags {
  code?: string;
  render?: boolean;
}

const EXAMPLES = `
Examples:
  crawl shell https://example.com/
  crawl shell https://example.com/ -c 'response.css("h1::text").get()'`;

const GUIDE = `  response            the page: try response.css("title::text").get()
  await fetch(url)    loads another page, or a Request, into response
  .exit               or Ctrl-D`;

class Shell extends Spider {
  // An error page is worth looking at too.
  override handleStatuses = Array.from({ length: 200 }, (_, index) => 400 + index);
  #page: Response | undefined;

  /** Loads a page into the global `response`. A URL may be relative to the page before. */
  async load(target: Request | URL | string): Promise<Response> {
    const request =
      target instanceof Request
        ? target
        : new Request(new URL(target, this.#page?.url), { render: this.rendering });
    this.#page = await this.fetch(request);
    Object.assign(globalThis, { response: this.#page, fetch: this.load.bind(this), Request });
    return this.#page;
  }
}

export function addShellCommand(program: Command): void {
  const command = program
    .command("shell")
    .description("try selectors on a page, at a prompt")
    .argument("<url>", "the page", parseUrl)
    .option("-c, --code <code>", "print what this JavaScript gives, and exit");
  addSetFlag(addRenderFlag(command))
    .addHelpText("after", EXAMPLES)
    .action(async (url: URL, { code, render, set = [] }: ShellFlags) => {
      const shell = new Shell();
      shell.rendering = render;
      const use = code === undefined ? prompt : printer(code);
      process.exitCode = await withEngine(shell, settingsFrom(set, shell), () =>
        shell.load(url).then(use),
      );
    });
}

function printer(code: string): () => Promise<void> {
  const evaluate = compileCode(code);
  return async () => {
    const value = await evaluate();
    if (value === undefined) return;
    const text = typeof value === "string" ? value : show(value);
    // A file or a pipe gets the text exactly.
    process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`);
  };
}

async function prompt({ status, url, body }: Response): Promise<void> {
  printNotice(`${status} ${url} (${prettyBytes(body.length)})\n${GUIDE}`);
  const { start } = await import("node:repl");
  const writer = (value: unknown): string => printable(show(value));
  await once(start({ prompt: "crawl> ", useGlobal: true, writer }), "exit");
}
