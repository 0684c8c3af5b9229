// A record's URL holds its `user:password@`, so that a saved job keeps it. No URL that the spider
// is shown does, so none reaches an item. All of these take URLs as `URL.href` gives them.

const LOGIN = /^(https?:\/\/)([^/?#]*@)/;

/** With its `@`, or empty. */
export function loginOf(url: string): string {
  return (url.includes("@") && LOGIN.exec(url)?.[2]) || "";
}

export function withoutLogin(url: string): string {
  return url.includes("@") ? url.replace(LOGIN, "$1") : url;
}

/** A login that the URL has already is kept. */
export function withLogin(url: string, login: string): string {
  return login && !loginOf(url) ? url.replace("//", () => `//${login}`) : url;
}

/** As in a browser, a login lasts for as long as its origin is not left. */
export function withLoginOf(source: string, url: string): string {
  const login = loginOf(source);
  return login && new URL(url).origin === new URL(source).origin ? withLogin(url, login) : url;
}
