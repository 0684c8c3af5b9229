import {
  asList,
  compilePatterns,
  matchesAny,
  type OneOrMore,
  isAllowedBy,
  type Patterns,
} from "./patterns.js";

export interface UrlFilterOptions {
  /** Keep only absolute URLs that match. Default: all. */
  allow?: Patterns;
  /** Leave out URLs that match, even if they are allowed. */
  deny?: Patterns;
  /** Keep only links to these hosts and their subdomains. Default: any host. */
  allowDomains?: OneOrMore<string>;
  /** Leave out links to these hosts and their subdomains. */
  denyDomains?: OneOrMore<string>;
  /** Default: those of media, archives and office files, except any that `allow` spells out. */
  denyExtensions?: OneOrMore<string>;
}

const HOST_AND_PATH = /^https?:\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:]*)(?::\d+)?([^?#]*)/;
const NON_PAGE_EXTENSIONS = new Set(
  [
    "avif bmp eps gif heic ico jpeg jpg png psd svg tif tiff webp",
    "3gp aac aiff avi flac flv m4a m4v mid mkv mov mp3 mp4 mpeg mpg ogg opus swf wav webm wma wmv",
    "7z apk bin bz2 deb dmg exe gz iso jar msi rar rpm tar tgz xz zip",
    "doc docx epub odg odp ods odt pdf pps ppt pptx ps xls xlsx",
    "css eot otf rss ttf woff woff2",
  ].flatMap((kind) => kind.split(" ")),
);

/** Gives a test for http(s) URLs, spelled as `URL.href` spells them. */
export function compileUrlFilter(options: UrlFilterOptions): (url: string) => boolean {
  const allow = compilePatterns(options.allow, "allow");
  const deny = compilePatterns(options.deny, "deny");
  const allowDomains = asList(options.allowDomains).map(hostNamed);
  const denyDomains = asList(options.denyDomains).map(hostNamed);
  const isDenied = extensionTest(options.denyExtensions, allow);
  return (url) => {
    if (!isAllowedBy(allow, url) || matchesAny(deny, url)) return false;
    const [, host = "", path = ""] = HOST_AND_PATH.exec(url) ?? [];
    if (allowDomains.length > 0 && !isWithin(allowDomains, host)) return false;
    return !isWithin(denyDomains, host) && !isDenied(path.toLowerCase());
  };
}

function extensionTest(
  given: OneOrMore<string> | undefined,
  allow: RegExp[],
): (path: string) => boolean {
  if (given !== undefined) {
    const endings = asList(given).map((name) => name.toLowerCase().replace(/^\.?/, "."));
    return (path) => endings.some((ending) => path.endsWith(ending));
  }
  const spelledOut = allow.flatMap(({ source }) => source.toLowerCase().split(/\W+/));
  return (path) => {
    const extension = path.slice(path.lastIndexOf(".") + 1);
    return NON_PAGE_EXTENSIONS.has(extension) && !spelledOut.includes(extension);
  };
}

function hostNamed(domain: string): string {
  const url = URL.parse(domain.includes("://") ? domain : `http://${domain}`);
  if (url) return url.hostname.replace(/^\*?\./, "");
  throw new TypeError(`${JSON.stringify(domain)} is not a domain such as "example.com".`);
}

function isWithin(domains: string[], host: string): boolean {
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}
