import fc from "fast-check";

/** For a long run: `SOUP_RUNS=1000000 SOUP_SEED=7 pnpm vitest soup`. */
export function soupRuns(quick: number) {
  return {
    numRuns: Number(process.env.SOUP_RUNS ?? quick),
    seed: Number(process.env.SOUP_SEED ?? 1),
  };
}

const words = (text: string) => text.split(/\s+/);

// Each family meets one part of the standard's rules. A document draws on a few of them, so that
// tags that affect each other do meet.
const FAMILIES = [
  "a b i nobr font p div",
  "a b em span div p li button object",
  "table tbody tr td th",
  "table caption colgroup col thead tfoot tr td form input",
  "select option optgroup hr input keygen textarea",
  "template tr td col div",
  "svg foreignObject desc title clipPath g font p br",
  "math mi mtext annotation-xml svg b",
  "html head body meta link base title noscript",
  "script style noframes iframe noembed xmp textarea pre listing",
  "ul ol li dl dd dt address h1 h2 section",
  "ruby rb rt rtc rp",
  "form button marquee applet img image embed param wbr frame x-y X-É search dialog",
  `abbr area article aside basefont bgsound big blockquote center code details dir fieldset
  figcaption figure footer h3 h4 h5 h6 header hgroup label main menu nav s small
  source strike strong sub summary sup track tt u var mo mn ms`,
].map(words);

const ATTRIBUTES = [
  ...words(`id=x class=a CLASS='b' type=hidden type="HIDDEN" color=red viewbox=1 xlink:href=u
    definitionurl=d encoding=text/html href="?a&amp;b&copy=1" É=é hidden / =`),
  'class="a b"',
  "id = 'y' id=z",
  'title="a\r\n>"',
];

const TEXTS = [
  ...["x", "y z", " ", " ", "\n", "\r\n", "\r", "\t\f", " x", "é€😀", "\ufeff", "<!--c-->"],
  ...words(
    "&amp; &am p; &notit; &#x41 &#0; &#10; &#10 &#100 &#x0A; &#xa &#xAb &NewLine; &#9 &#xC; &#x20; &#xd; &#32; &#13; &Tab; & <![CDATA[c]]> <!doctype",
  ),
];

const SYNTAX = words(`< > </ /> </> <! <? <!- <!-- --> --!> - -- ! " ' = ]]> <![CDATA[ <script
  </script </SCRIPT> <script> </title </style/ <a <frameset> <plaintext> <mglyph> <malignmark> \0`);

const DOCTYPES = [
  "",
  "<!DOCTYPE html>",
  "<body>",
  '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
  '<!doctype html public "-//W3C//DTD XHTML 1.0 Transitional//EN" "x"><head>',
];

/** Markup that breaks every rule, and, one time in three, is then damaged byte by byte. */
function makeSoup(choices: number[]): Buffer {
  let state = 0;
  const below = (limit: number) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <Item>(items: Item[]) => items[below(items.length)]!;

  state = choices[0]!;
  const names = [...pick(FAMILIES), ...pick(FAMILIES), ...(below(2) ? pick(FAMILIES) : [])];
  const damaged = below(3) === 0;
  const pieces = [Buffer.from(pick(DOCTYPES))];
  for (const choice of choices.slice(1)) {
    state = Math.imul(choice ^ (choice >>> 15), 0x2c1b3c6d) >>> 0;
    const kind = below(damaged ? 13 : 10);
    const name = below(8) ? pick(names) : pick(names).toUpperCase();
    const attributes = Array.from({ length: below(5) - 2 }, () => ` ${pick(ATTRIBUTES)}`).join("");
    if (kind < 5) pieces.push(Buffer.from(`<${name}${attributes}>`));
    else if (kind < 8) pieces.push(Buffer.from(`</${name}>`));
    else if (kind < 10) pieces.push(Buffer.from(pick(TEXTS)));
    else if (kind < 12) pieces.push(Buffer.from(pick(SYNTAX)));
    else {
      const last = pieces.pop()!;
      const at = below(last.length);
      const changed = Buffer.from(last.map((byte, index) => (index === at ? below(256) : byte)));
      pieces.push(pick([last.subarray(0, at), last.subarray(at), changed]));
    }
  }
  return Buffer.concat(pieces);
}

const choice = fc.noBias(fc.noShrink(fc.nat()));

/** Bytes, since damage can leave UTF-8 invalid. A failure shrinks by dropping pieces. */
export const soup = fc
  .array(choice, { minLength: 1, maxLength: 60, size: "max" })
  .map((choices) => Object.assign(makeSoup(choices), { [fc.toStringMethod]: describe }));

function describe(this: Buffer) {
  return JSON.stringify(this.toString());
}
