/**
 * The folder that a start URL stands for, such as `https://a.test/docs/` for `/docs/intro.html`. It
 * goes along with a redirect to another origin or another place, but not with one further in.
 */
export function folderOf(askedUrl: string, finalUrl: string): string {
  const asked = new URL(askedUrl).pathname;
  const { origin, pathname } = new URL(finalUrl);
  // Only a redirect shows that `/docs` is a folder itself.
  if (pathname.startsWith(`${asked}/`)) return `${origin}${asked}/`;
  const folder = origin + upToLastSlash(asked);
  return isInFolder(finalUrl, folder) ? folder : origin + upToLastSlash(pathname);
}

/** Many sites write a folder's own page without its slash. */
export function isInFolder(url: string, folder: string): boolean {
  return `${url.replace(/[?#].*/s, "")}/`.startsWith(folder);
}

function upToLastSlash(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
