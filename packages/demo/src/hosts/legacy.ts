import type { Host } from "../host.js";

// Three one-page sites from before UTF-8. Each makes its encoding known in another way.

/** "京都の天気" in Shift_JIS, which a `<meta>` declares. */
export const kyoto = site("text/html", '<meta charset="shift_jis">', "8b9e937382cc93568b43");
/** "Новости Волги" in windows-1251, which the header declares. */
export const volga = site("text/html; charset=windows-1251", "", "cdeee2eef1f2e820c2eeebe3e8");
/** "Café à 2 €" in windows-1252, which nothing declares. */
export const bistro = site("text/html", "", "436166e920e020322080");

function site(type: string, head: string, titleHex: string): Host {
  const body = Buffer.concat([
    Buffer.from(`<!doctype html>\n${head}<title>`),
    Buffer.from(titleHex, "hex"),
    Buffer.from("</title>\n"),
  ]);
  return {
    latencyMs: 10,
    reply: ({ pathname }) => (pathname === "/" ? { type, body } : undefined),
  };
}
