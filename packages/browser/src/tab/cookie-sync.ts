import type { RenderJob } from "@crawl/engine/plugin";
import type { CDPSession } from "playwright-core";
import type { BrowserCookie } from "../chromium/protocol.js";
import { ignore } from "../within.js";

type Jar = RenderJob["cookies"];
type Cookie = ReturnType<Jar["read"]>[number];

/** Keeps a tab's cookies in step with the jar. Only changes travel, so tabs do not undo each other's. */
export class CookieSync {
  /** What the tab is known to hold. */
  #inTab = new Map<string, Cookie>();
  /** What the jar held for the page's site when we last looked. */
  #inJar = new Map<string, Cookie>();
  #lastHeader: string | undefined;
  #last: Promise<void> = Promise.resolve();

  constructor(
    private readonly session: CDPSession,
    private readonly jar: Jar,
  ) {}

  /** A `Cookie` header that differs from the last may hold what a script has just set. */
  beforeRequest(header: string | undefined): Promise<void> {
    const mayHaveChanged = header !== this.#lastHeader || (!header && this.#inTab.size > 0);
    this.#lastHeader = header;
    return mayHaveChanged ? this.toJar() : this.#last;
  }

  /** Gives the jar what scripts have set or removed. */
  toJar(): Promise<void> {
    return this.#inTurn(() => this.#pull());
  }

  /** Gives the tab what has changed in the jar for this URL's site. */
  toTab(url: string): Promise<void> {
    return this.#inTurn(async () => {
      if (changesBetween(this.#inJar, byKey(this.jar.read(url))).length === 0) return;
      if (this.#inJar.size > 0) await this.#pull();
      const inJar = byKey(this.jar.read(url));
      const changes = changesBetween(this.#inJar, inJar);
      this.#inJar = inJar;
      await Promise.all(changes.map((cookie) => this.#put(cookie)));
    });
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    return (this.#last = this.#last.then(work));
  }

  async #pull(): Promise<void> {
    const { cookies } = await this.session.send("Network.getAllCookies");
    const inTab = byKey(cookies.map(fromBrowser));
    for (const cookie of changesBetween(this.#inTab, inTab)) this.jar.write(cookie);
    this.#inTab = inTab;
  }

  /** One that the browser refuses is still sent, since requests take theirs from the jar. */
  async #put(cookie: Cookie): Promise<void> {
    const result = await this.session.send("Network.setCookie", toBrowser(cookie)).catch(ignore);
    if (cookie.expiresMs === EXPIRED_MS) this.#inTab.delete(keyOf(cookie));
    else if (result?.success) this.#inTab.set(keyOf(cookie), cookie);
  }
}

const EXPIRED_MS = 1000;

/** Those that are new or changed, and as expired ones those that are gone. */
function changesBetween(before: Map<string, Cookie>, after: Map<string, Cookie>): Cookie[] {
  const gone = [...before].filter(([key]) => !after.has(key));
  const changed = [...after].filter(([key, { value }]) => before.get(key)?.value !== value);
  return [
    ...gone.map(([, cookie]) => ({ ...cookie, expiresMs: EXPIRED_MS })),
    ...changed.map(([, cookie]) => cookie),
  ];
}

function byKey(cookies: Cookie[]): Map<string, Cookie> {
  return new Map(cookies.map((cookie) => [keyOf(cookie), cookie]));
}

function keyOf({ name, domain, hostOnly, path }: Cookie): string {
  const isAddress = /^[\d.]+$|^\[/.test(domain); // It has no subdomains.
  return JSON.stringify([name, domain, hostOnly || isAddress, path]);
}

// The jar has a character for each byte, and the browser has text.
const asBytes = (text: string): string => Buffer.from(text).toString("latin1");
const asText = (bytes: string): string => Buffer.from(bytes, "latin1").toString();

function fromBrowser(cookie: BrowserCookie): Cookie {
  const { name, value, domain, path, secure, httpOnly, expires } = cookie;
  return {
    name: asBytes(name),
    value: asBytes(value),
    domain: domain.replace(/^\./, ""),
    hostOnly: !domain.startsWith("."),
    path,
    secure,
    httpOnly: httpOnly || undefined,
    expiresMs: expires < 0 ? undefined : expires * 1000,
  };
}

function toBrowser(cookie: Cookie): BrowserCookie {
  const { name, value, domain, hostOnly, path, secure, httpOnly = false, expiresMs } = cookie;
  return {
    name: asText(name),
    value: asText(value),
    domain: hostOnly ? domain : `.${domain}`,
    path,
    secure,
    httpOnly,
    expires: expiresMs === undefined ? -1 : expiresMs / 1000,
  };
}
