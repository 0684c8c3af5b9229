export interface Reply {
  status?: number;
  type: string;
  body: string;
}

/** One of the demo's sites. */
export interface Host {
  latencyMs: number;
  /** Gives nothing for a page that does not exist. */
  reply(url: URL): Reply | undefined;
}

export function page(title: string, content: string): Reply {
  const body = `<!doctype html>\n<title>${title}</title>\n<h1>${title}</h1>\n${content}\n`;
  return { type: "text/html", body };
}

export function links(className: string, targets: [href: string, text: string][]): string {
  const items = targets.map(
    ([href, text]) => `<li><a class="${className}" href="${href}">${text}</a>`,
  );
  return `<ul>\n${items.join("\n")}\n</ul>`;
}

export function robots(...rules: string[]): Reply {
  return { type: "text/plain", body: ["User-agent: *", ...rules, ""].join("\n") };
}
