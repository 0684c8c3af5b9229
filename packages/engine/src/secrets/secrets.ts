import {
  loginOf,
  parseJson,
  redactText,
  redactUrl,
  type RequestRecord,
  type Settings,
  stringifyJson,
} from "@crawl/core/internal";
import { LRUCache } from "lru-cache";
import type { Cookie } from "../cookies/cookie.js";
import type { CookieJars } from "../cookies/cookie-jars.js";
import { isHarmless } from "../transport/credentials.js";
import { maskData, maskText } from "./mask.js";
import {
  type Secret,
  secretsOfCookie,
  secretsOfHeader,
  secretsOfUrl,
  spellingsOf,
} from "./secret.js";

/** Of the values that single requests had: how many are remembered, and their length together. */
const MOST_VALUES = 1000;
const MOST_CHARACTERS = 1_000_000;
/** The cookies of so many sites are looked for, those used last. */
const MOST_SITES = 100;
const PROXY_VARIABLE = /^(https?|all)_proxy$/i;
/** In place of a header's name, for a URL with a login. */
const URL_NAME = "";

/**
 * The secrets that a crawl has handled. The spider's own errors can quote any of them, so all text
 * is masked here before it is written. Nothing is worked out until there is some.
 */
export class Secrets {
  cookies: CookieJars | undefined;

  /** By `NAME:VALUE`. That is a copy, and so keeps no page alive that the value was cut from. */
  readonly #ofRequests = new LRUCache<string, { secrets?: Secret[] }>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: (_, key) => Math.max(key.length, MOST_CHARACTERS / MOST_VALUES),
  });
  readonly #ofCookies = new WeakMap<Cookie, Secret[]>();
  #ofSettings: { domains: Settings["domains"]; secrets: Secret[] } | undefined;

  constructor(private readonly settings: Pick<Settings, "headers" | "domains" | "proxy">) {}

  note({ url, headers, proxy }: RequestRecord): void {
    if (url.includes("@") && loginOf(url)) this.#remember(URL_NAME, `${loginOf(url)}host`);
    if (proxy && proxy.includes("@")) this.#remember(URL_NAME, proxy);
    for (const name in headers) if (mayBeSecret(name)) this.#remember(name, headers[name]!);
  }

  /** Its callback may have run for so long that its secrets are no longer among the latest. */
  noteFailed(request: RequestRecord): void {
    this.note(request);
    this.cookies?.touch(request.cookieJar || "default", request.url);
  }

  mask(text: string): string {
    return redactText(maskText(text, this.#foundIn(text)));
  }

  maskUrl(url: string): string {
    return this.mask(redactUrl(url));
  }

  /** For JSON data. */
  maskData(data: unknown): unknown {
    return maskData(data, this.#foundIn(stringifyJson(data)));
  }

  /** For a line of JSON, which stays one. */
  maskLine(line: string): string {
    const found = this.#foundIn(line);
    return found.length > 0 ? `${stringifyJson(maskData(parseJson(line), found))}\n` : line;
  }

  /** In place, with its causes, so that it is still the error that was thrown. */
  maskError(error: unknown, causesLeft = 8): void {
    if (!(error instanceof Error)) return;
    for (const name of ["stack", "message"] as const) {
      const value = this.mask(String(error[name]));
      if (value !== String(error[name]))
        Reflect.defineProperty(error, name, { value, writable: true, configurable: true });
    }
    if (causesLeft > 0) this.maskError(error.cause, causesLeft - 1);
  }

  #remember(name: string, value: string): void {
    const key = `${name}:${value}`;
    if (!this.#ofRequests.get(key)) this.#ofRequests.set(key, {});
  }

  /** The longest first. */
  #foundIn(text: string): Secret[] {
    const found: Secret[] = [];
    const look = (secrets: readonly Secret[]): void => {
      for (const secret of secrets) if (text.includes(secret.text)) found.push(secret);
    };
    look(this.#secretsOfSettings());
    this.#ofRequests.forEach((entry, key) => {
      const colonAt = key.indexOf(":");
      look((entry.secrets ??= secretsOf(key.slice(0, colonAt), key.slice(colonAt + 1))));
    });
    for (const cookie of this.cookies?.usedLast(MOST_SITES) ?? []) {
      if (!this.#ofCookies.has(cookie))
        this.#ofCookies.set(
          cookie,
          secretsOfCookie(cookie.name, cookie.value).flatMap(spellingsOf),
        );
      look(this.#ofCookies.get(cookie)!);
    }
    return found.sort((a, b) => b.text.length - a.text.length);
  }

  /** `setLimits()` can replace `domains`. */
  #secretsOfSettings(): Secret[] {
    const { headers, domains, proxy } = this.settings;
    if (this.#ofSettings?.domains === domains) return this.#ofSettings.secrets;
    const ofHeaders = [headers, ...[...domains.values()].map((domain) => domain.headers)]
      .flatMap((each) => Object.entries(each))
      .flatMap(([name, value]) => (mayBeSecret(name) ? secretsOf(name, value) : []));
    const proxies = Object.keys(process.env).filter((name) => PROXY_VARIABLE.test(name));
    const ofProxies = [proxy, ...proxies.map((name) => process.env[name])].flatMap((url) =>
      url ? secretsOf(URL_NAME, url) : [],
    );
    this.#ofSettings = { domains, secrets: [...ofHeaders, ...ofProxies] };
    return this.#ofSettings.secrets;
  }
}

/** `incremental` gives each request an ETag of its own, which would crowd out the real secrets. */
function mayBeSecret(name: string): boolean {
  return !isHarmless(name) && name !== "if-none-match";
}

function secretsOf(name: string, value: string): Secret[] {
  const secrets = name === URL_NAME ? secretsOfUrl(value) : secretsOfHeader(name, value);
  return secrets.flatMap(spellingsOf);
}
