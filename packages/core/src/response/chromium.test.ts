// Holds forms, links and XPath against Chromium. Each page is navigated to, since a document from
// DOMParser ties no control to the parser's open form.

import { isDeepStrictEqual } from "node:util";
import { findProgram, type Site, startSite } from "crawl-testkit";
import fc from "fast-check";
import { type Browser, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Response } from "./response.js";
import { xpathCases } from "./xpath-cases.helper.js";

const executablePath = findProgram("chromium");
/** A NUL, even in a comment, leaves the page to parse5. */
const PARSERS = ["", "<!--\0-->"];

const TAGS = `<form> <form> <form> </form> </form> <div> </div> <p> </p> <table> </table> <tr> <td>
  </td> <b> </b> <b> </b> <a> </a> <i> <li> <template> </template> <svg> </svg> </fieldset> <legend>
  <input@> <input@> <input@> <input@type=hidden> <input@form=f1> <textarea@></textarea>
  <select@><option>o</select> <fieldset@disabled>`.split(/\s+/);

function misnested(tags: string[]): string {
  let forms = 0;
  const named = tags.map((tag, at) => {
    const control = at % 3 === 2 ? `<input name=d${at}>` : "";
    return tag.replace("@", ` name=c${at} `) + (at === 2 ? "<form>" : "") + control;
  });
  return `<body>${named.join("").replaceAll("<form>", () => `<form id=f${forms++}>`)}`;
}

/** Each generated query is asked of each of these elements. */
const STARTS = "html, [n$='0']:not(template), [n$='5']:not(template)";

/** An element's start tag, which has its number. */
const briefly = (found: string) => /^<\w[^>]*>/.exec(found)?.[0] ?? found;

/** Runs in the browser, and writes each result as `xpath()` and `briefly` do. */
const EVALUATE = `(body, queries) => {
  const page = new DOMParser().parseFromString(body, "text/html");
  const write = (node) =>
    node === page ? write(page.documentElement)
    : node instanceof Comment ? "<!--" + node.data + "-->"
    : node.nodeValue ?? /^[^>]*>/.exec(node.outerHTML)[0];
  const evaluate = (query, start) => {
    const result = page.evaluate(query, start);
    if (result.resultType === result.STRING_TYPE) return [result.stringValue];
    if (result.resultType === result.BOOLEAN_TYPE) return [result.booleanValue ? "1" : "0"];
    if (result.resultType === result.NUMBER_TYPE) {
      const number = result.numberValue;
      return [Number.isInteger(number) ? number.toFixed(1) : String(number)];
    }
    const nodes = page.evaluate(query, start, null, result.ORDERED_NODE_SNAPSHOT_TYPE);
    return Array.from({ length: nodes.snapshotLength }, (_, at) => write(nodes.snapshotItem(at)));
  };
  const starts = Array.from(page.querySelectorAll("${STARTS}"));
  return JSON.stringify(queries.map((query) => starts.map((start) => evaluate(query, start))));
}`;

describe.skipIf(!executablePath)("as in Chromium", () => {
  let browser: Browser;
  let tab: Page;
  let site: Site;
  let served: string[] = [];

  beforeAll(async () => {
    site = await startSite(({ url = "" }, response) => {
      response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
      response.end(served[Number(/^\/page\/(\d+)$/.exec(url)?.[1])]);
    });
    const args = ["--disable-gpu", "--disable-quic", "--disable-background-networking"];
    args.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server");
    browser = await chromium.launch({ executablePath, args });
    tab = await browser.newPage();
  });
  afterAll(() => Promise.all([browser?.close(), site?.close()]));

  async function visit(body: string): Promise<Response[]> {
    served = [body];
    await tab.goto(site.url("/page/0"));
    return PARSERS.map((end) => new Response(tab.url(), { body: body + end }));
  }

  test.each([
    "<table><td><form><input name=a></td><td><input name=b id=by></form></table><input name=c>",
    "<table><form><tr><td><input name=a></table><input name=b id=by></form><input name=c>",
    "<div><form><input name=a></div><input name=b id=by><form><input name=c></form><input name=d>",
    "<form><div><input name=a id=by></form><input name=b></div><input name=c>",
    "<form><input name=a><button id=by form=f name=b value=1></button></form><form id=f><input name=c>",
    "<p id=f><form id=f><input name=a id=by><input name=b form=f><input name=c form=''></form>",
    "<div><form></div><input name=a id=by><b><p><input name=b></b><input name=c>",
    "<form id=by><table></form></table><input name=a><form></form><input name=b>",
    "<form id=by><datalist><input name=a></datalist><svg><input name=b /></svg><input name=c>",
    `<form novalidate id=by><input type=range name=a><input type=range name=b min=1 max=4>
      <input type=range name=c min=0 max=.35 step=.1 value=9><input type=color name=d>
      <input type=color name=e value=#AABBCC><input type=number name=f value=1,5>
      <input type=number name=g value=1.50><input type=email name=h value=' a@b.test '>
      <input type=date name=i value=1.2.2020><input type=date name=j value=2020-02-01>
      <input type=time name=k value=09:30><input type=constructor name=l value=' x '>`,
  ])("submit() of %s", async (body) => {
    const responses = await visit(body);
    const [request] = await Promise.all([
      tab.waitForRequest((each) => each.isNavigationRequest()),
      tab.waitForURL(/\?/),
      tab.evaluate(`{
        const by = document.getElementById("by");
        (by.form ?? by).requestSubmit(by.type === "submit" ? by : null);
      }`),
    ]);
    for (const response of responses) expect(response.submit("#by").url).toBe(request.url());
  });

  test("each form of misnested markup sends the same controls", { timeout: 0 }, async () => {
    const tags = fc.array(fc.constantFrom(...TAGS), { minLength: 8, maxLength: 30, size: "max" });
    const { SOUP_RUNS = 100, SOUP_SEED = 1 } = process.env;
    const pages = fc.sample(tags, { numRuns: Number(SOUP_RUNS), seed: Number(SOUP_SEED) });
    await visit("<iframe></iframe>");
    served = pages.map(misnested);
    const differences = [];
    let controls = 0;
    for (const [at, body] of served.entries()) {
      const theirs: string[] = await tab.evaluate(`new Promise((resolve) => {
        const frame = document.querySelector("iframe");
        frame.onload = () => resolve(Array.from(frame.contentDocument.forms, (form) =>
          String(new URLSearchParams(new FormData(form)))));
        frame.src = "/page/${at}";
      })`);
      controls += theirs.join("").split("=").length - 1;
      for (const start of PARSERS) {
        const response = new Response(site.url(), { body: start + body });
        const ours = response
          .css("form")
          .filter((form) => form.xpath("parent::*[ancestor-or-self::svg]").length === 0)
          .map((form) => new URL(response.submit(form).url).search.slice(1));
        if (String(ours) !== String(theirs)) differences.push({ body, ours, theirs });
      }
    }
    expect(differences).toEqual([]);
    expect(controls).toBeGreaterThan(pages.length);
  });

  test("a link's path is escaped", async () => {
    const marks = Array.from("!$&'()*+,;=:@[]^_`{|}~<> ");
    const links = marks.map((mark) => `<a href="x${mark}y?q=|^#|^"></a><a href="z"></a>`);
    const [response] = await visit(`<base href="/a|b^/">${links.join("")}`);
    const hrefs = response!.css("a::attr(href)").getAll();
    expect(hrefs.map((href) => response!.urljoin(href))).toEqual(
      await tab.evaluate("Array.from(document.links, (link) => link.href)"),
    );
  });

  test("XPath gives the same numbers", async () => {
    const texts = [
      "",
      " ",
      "3",
      " -2.5\n",
      "5.",
      ".5",
      "1e3",
      "0x10",
      "Infinity",
      "1,5",
      "7&nbsp;",
      "-",
    ];
    const [response] = await visit(texts.map((text) => `<p>${text}</p>`).join(""));
    const operands = texts.flatMap((_, at) => [`//p[${at + 1}]`, `string(//p[${at + 1}])`]);
    operands.push("//nope", "//p/@nope", "//p");
    const uses =
      `number(#); # + 1; 2 * #; -#; # div 2; # mod 2; floor(#); ceiling(#); round(#); # < 3;
      3 > #; # >= 0; # = 0; # != 0; # <= //p[3]; # < true(); # = false(); number(#) < 3; # + 0 = 0;
      string-length(substring("abcdef", #)); count(//p[number(#)])`.split(/;\s+/);
    const queries = uses.flatMap((use) => operands.map((operand) => use.replace("#", operand)));
    queries.push("sum(//nope)", "sum(//p)", "sum(//p[. > 0])", "count(//p[number() < 4])");
    const theirs: string[] = await tab.evaluate(`${JSON.stringify(queries)}.map((query) =>
      String(document.evaluate(query, document, null, XPathResult.NUMBER_TYPE).numberValue))`);
    const ours = queries.map((query) => String(Number(response!.xpath(query).get())));
    const labelled = (numbers: string[]) => numbers.map((each, at) => `${queries[at]}: ${each}`);
    expect(labelled(ours)).toEqual(labelled(theirs));
  });

  test("XPath gives the same results for generated queries", { timeout: 0 }, async () => {
    const { SOUP_RUNS = 50, SOUP_SEED = 1 } = process.env;
    const cases = xpathCases(Number(SOUP_RUNS), Number(SOUP_SEED));
    await visit("");
    const differences = [];
    let [asked, withNodes] = [0, 0];
    for (const { body, queries } of cases) {
      const theirs: string[][][] = JSON.parse(
        await tab.evaluate(`(${EVALUATE})(${JSON.stringify(body)}, ${JSON.stringify(queries)})`),
      );
      for (const end of PARSERS) {
        // The comment that calls for parse5 goes in a template, where no query finds it.
        const page = new Response(site.url(), { body: body.replace("<!---->", end || "<!---->") });
        const starts = page.css(STARTS);
        for (const [at, query] of queries.entries()) {
          const ours = starts.map((start) => start.xpath(query).getAll().map(briefly));
          if (!isDeepStrictEqual(ours, theirs[at])) {
            differences.push({ body, query, ours, theirs: theirs[at] });
          }
          asked++;
          if (ours.flat().some((found) => found.startsWith("<"))) withNodes++;
        }
      }
    }
    expect(differences.sort((a, b) => a.query.length - b.query.length).slice(0, 3)).toEqual([]);
    expect(withNodes).toBeGreaterThan(asked / 10);
  });
});
