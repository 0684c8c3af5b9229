/** Ways in which a site sends its visitors through a consent address, and back. */
export const GATES = {
  "in a cookie": {},
  "in a session": { keeps: "session" },
  "for all visitors": { keeps: "server" },
  "and forgets it once used": { keeps: "session", forgets: true },
  "behind two more hops, with a nonce": { hops: 3, hasNonce: true },
  "and adds to it": { suffix: "?agreed=1", hasNonce: true },
  "for every page anew": { isPerPage: true },
  "for every page anew, in a session, behind a hop": {
    keeps: "session",
    forgets: true,
    isPerPage: true,
    hops: 2,
  },
};

/** A site whose pages are under `/p/`. It answers with a `to`, a `cookie`, both or neither. */
export function gated({
  keeps = "cookie",
  hops = 1,
  suffix = "",
  gateOrigin = "",
  siteOrigin = "",
  forgets = false,
  hasNonce = false,
  isPerPage = false,
}) {
  const sessions = new Map();
  let count = 0;
  return (url, { cookie = "" }) => {
    const path = url.split("?")[0];
    const sent = Object.fromEntries(cookie.split("; ").map((pair) => pair.split("=")));
    const id = keeps === "server" ? "" : (sent.sid ?? String(count++));
    if (!sessions.has(id)) sessions.set(id, {});
    const session = keeps === "cookie" ? sent : sessions.get(id);
    const redirect = (to, changes = {}) => {
      Object.assign(session, changes);
      const pairs = { cookie: changes, session: sent.sid ? {} : { sid: id }, server: {} }[keeps];
      const lines = Object.entries(pairs).map(
        ([name, value]) => `${name}=${String(value)}; Path=/`,
      );
      return { to, cookie: lines.length > 0 ? lines : undefined };
    };
    const gate = (n) => `${gateOrigin}/consent/${n}${hasNonce ? `?nonce=${count++}` : ""}`;

    if (path.startsWith("/p/")) {
      const hasAgreed = isPerPage ? session.agreed === path : session.agreed;
      return hasAgreed ? undefined : redirect(gate(1), { back: path });
    }
    if (!path.startsWith("/consent/")) return undefined;
    const step = Number(path.slice("/consent/".length));
    if (step < hops) return redirect(gate(step + 1));
    const back = session.back || "/";
    return redirect(siteOrigin + back + suffix, { agreed: back, ...(forgets && { back: "" }) });
  };
}
