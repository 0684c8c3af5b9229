import {
  compilePatterns,
  listOf,
  matchesAny,
  type OneOrMore,
  passes,
  type Patterns,
} from "./patterns.js";

export interface UrlFilterOptions {
  /** Keep only absolute URLs that match. Default: all. */
  allow?: Patterns;
  /** Leave out URLs that match, even if they are allowed. */
  deny?: Patterns;
  /** Keep only links to these hosts and their subdomains. Default: any host. */
  allowDomains?: OneOrMore<string>;
  denyDomains?: OneOrMore<string>;
  /** Default: those of media, archives and office files, except any that `allow` spells out. */
  denyExtensions?: OneOrMore<string>;
}

const NOT_PAGES = [
  "avif bmp eps gif heic ico jpeg jpg png psd svg tif tiff webp",
  "3gp aac aiff avi flac flv m4a m4v mid mkv mov mp3 mp4 mpeg mpg ogg opus swf wav webm wma wmv",
  "7z apk bin bz2 deb dmg exe gz iso jar msi rar rpm tar tgz xz zip",
  "doc docx epub odg odp ods odt pdf pps ppt pptx ps xls xlsx",
  "css eot js otf rss ttf woff woff2",
].flatMap((kind) => kind.split(" "));

/** Gives a test for absolute URLs. */
export function compileUrlFilter(options: UrlFilterOptions): (url: string) => boolean {
  const allow = compilePatterns(options.allow, "allow");
  const deny = compilePatterns(options.deny, "deny");
  const allowDomains = listOf(options.allowDomains).map(hostNamed);
  const denyDomains = listOf(options.denyDomains).map(hostNamed);
  const extensions = deniedExtensions(options.denyExtensions, allow);
  return (url) => {
    if (!passes(allow, url) || matchesAny(deny, url)) return false;
    const { hostname, pathname } = new URL(url);
    if (allowDomains.length > 0 && !isWithin(allowDomains, hostname)) return false;
    const path = pathname.toLowerCase();
    return !isWithin(denyDomains, hostname) && !extensions.some((ending) => path.endsWith(ending));
  };
}

function deniedExtensions(given: OneOrMore<string> | undefined, allow: RegExp[]): string[] {
  const spelledOut = new Set(allow.flatMap(({ source }) => source.toLowerCase().split(/\W+/)));
  const names = given ?? NOT_PAGES.filter((name) => !spelledOut.has(name));
  return listOf(names).map((name) => name.toLowerCase().replace(/^\.?/, "."));
}

function hostNamed(domain: string): string {
  const url = URL.parse(domain.includes("://") ? domain : `http://${domain}`);
  if (url) return url.hostname.replace(/^\*?\./, "");
  throw new TypeError(`${JSON.stringify(domain)} is not a domain such as "example.com".`);
}

function isWithin(domains: string[], host: string): boolean {
  return domains.some((domain) => host === domain || host.endsWith(`.${domain}`));
}
