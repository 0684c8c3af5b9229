import { encodeBytes } from "@crawl/html";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Request } from "../request/request.js";
import { Response } from "./response.js";

/** Each character of `octets` is one byte. */
function responseOf(octets: string | Buffer, type = "text/html", encoding?: string) {
  const request = new Request("http://a.test/", { encoding });
  const body = typeof octets === "string" ? Buffer.from(octets, "latin1") : octets;
  return new Response(request.url, { body, headers: { "content-type": type }, request });
}
const textOf = (...given: Parameters<typeof responseOf>) =>
  responseOf(...given)
    .css("p::text")
    .get();

describe("a charset that only the page declares", () => {
  test.each([
    ["gbk", "\xD6\xD0", "中"],
    ["gb2312", "\x81\x30\x8A\x31", "ä"],
    ["shift_jis", "\x93\x5F\x87\x40", "点①"],
    ["euc-jp", "\xC5\xC0", "点"],
    ["iso-2022-jp", "\x1B$BE@\x1B(B", "点"],
    ["big5", "\xA4\xA4", "中"],
    ["euc-kr", "\xC7\xD1\x8C\x63", "한똠"],
    ["koi8-r", "\xD1", "я"],
    ["iso-8859-1", "\x80\x93", "€“"],
    ["utf-16", "\xC3\xA9", "é"],
  ])("%s, in both forms of meta", (label, octets, text) => {
    expect(textOf(`<meta charset="${label}"><p>${octets}`)).toBe(text);
    expect(
      textOf(`<META content='text/html; charset=${label}' HTTP-EQUIV=Content-Type><p>${octets}`),
    ).toBe(text);
  });

  test("is found after a long head, but not in a comment or a late script", () => {
    const decoys = `<!-- <meta charset=big5> -->${" ".repeat(2000)}<script>"<meta charset=big5>"</script>`;
    expect(textOf(`${decoys}<meta charset=gbk><p>\xD6\xD0`)).toBe("中");
  });

  test("an XML declaration counts in XML, and meta does not", () => {
    const xml = `<?xml version="1.0" encoding="windows-1251"?><r><meta charset="gbk"/><p>\xFF</p></r>`;
    expect(textOf(xml, "application/xml")).toBe("я");
    expect(textOf("<r><p>\xC3\xA9</p></r>", "text/xml")).toBe("é");
  });

  test("markup inside JSON declares nothing", () => {
    const json = Buffer.from('{"html":"<meta charset=gbk>é"}');
    for (const type of ["application/json", "text/plain", "text/html", ""]) {
      expect(responseOf(json, type).json().html).toBe("<meta charset=gbk>é");
    }
  });
});

describe("precedence", () => {
  test.each([
    ["a BOM beats the header", "\xEF\xBB\xBF<p>\xC3\xA9", "cp1251"],
    ["the header beats meta", "<meta charset=windows-1252><p>\xC3\xA9", "utf-8"],
    ["a quoted label counts", "<meta charset=utf-8><p>\xE9", '"ISO-8859-1"'],
    ["an unknown label falls through", "<meta charset=latin1><p>\xE9", "ISO-88509-1"],
    ["so does one in meta", "<meta charset=nope><meta charset=utf-8><p>\xC3\xA9", ""],
  ])("%s", (_, octets, label) => {
    expect(textOf(octets, `text/html; charset=${label}`)).toBe("é");
  });

  test("a legacy charset counts for JSON only if it is not UTF-8", () => {
    for (const octets of ['"\xC3\xA9"', '"\xE9"']) {
      expect(responseOf(octets, "application/json;charset=ISO-8859-1").json()).toBe("é");
    }
  });

  test("UTF-16 is read by its BOM, which is not part of the text", () => {
    const body = Buffer.from("\uFEFF<p>点", "utf16le");
    expect(responseOf(body).text).toBe("<p>点");
    expect(textOf(body.swap16())).toBe("点");
  });

  test("the request's encoding beats the header, and a bad one is explained", () => {
    expect(textOf("<p>\x93\x5F", "text/html; charset=utf-8", "sjis")).toBe("点");
    expect(() => textOf("<p>", "text/html", "klingon")).toThrow(/"klingon".*WHATWG label/);
  });
});

test.each([
  ["UTF-8", "caf\xC3\xA9", "café"],
  ["UTF-8 with a stray byte", "\xC3\xA9\xC3\xA9\xC3\xA9 \xFF.", "ééé \uFFFD."],
  ["windows-1252", "caf\xE9 \x80.", "café €."],
])("undeclared %s is recognised", (_, octets, text) => {
  expect(textOf(`<p>${octets}`)).toBe(text);
});

describe("a legacy encoding that nothing declares", () => {
  const script = `<script>${"document.title = String(Date.now());".repeat(500)}</script>`;
  const pageIn = (encoding: string, text: string) =>
    encodeBytes(`${script}<p>${text}</p>`, encoding);
  const CHINESE = "我们的商店出售各种绿茶和红茶，欢迎您在网上选购，今天下单明天就可以送到。";
  const JAPANESE = "当店では日本各地のお茶を販売しています。ご注文は明日までにお届けします。";
  const RUSSIAN = "В нашем магазине можно купить зелёный и чёрный чай с доставкой на дом.";

  test.each([
    ["gbk", CHINESE],
    ["big5", "我們的商店出售各種綠茶和紅茶，歡迎您在網路上選購，今天下單明天就可以送到。"],
    ["shift_jis", JAPANESE],
    ["euc-jp", JAPANESE],
    ["euc-kr", "저희 가게에서는 여러 가지 녹차와 홍차를 판매하고 있습니다. 오늘 주문하세요."],
    ["windows-1251", RUSSIAN],
    ["koi8-r", RUSSIAN],
    [
      "windows-1250",
      "Nasz sklep sprzedaje herbatę, którą można zamówić już dziś. Wysyłka jest bezpłatna, jeśli zapłacą państwo z góry.",
    ],
    ["windows-1250", "Zamówienia złożone przed południem wysyłamy tego samego dnia."],
    ["iso-8859-2", "Objednávku odešleme ještě dnes, pokud ji zaplatíte předem."],
    ["iso-8859-2", "Naša trgovina ponuja zeleni in črni čaj, ki ga lahko naročite že danes."],
    ["windows-1253", "Στο κατάστημά μας θα βρείτε πράσινο και μαύρο τσάι από όλο τον κόσμο."],
    ["windows-1256", "يمكنك شراء الشاي الأخضر والشاي الأسود من المتجر مع التوصيل إلى المنزل."],
    ["windows-874", "ร้านของเราจำหน่ายชาเขียวและชาดำ สามารถสั่งซื้อได้ทุกวัน"],
  ])("%s is detected", (encoding, text) => {
    expect(textOf(pageIn(encoding, text))).toBe(text);
  });

  test("a character that the site has cut in two does not mislead", () => {
    const cut = Buffer.from("<p>\xD6\xD0\xCE...", "latin1");
    expect(textOf(Buffer.concat([pageIn("gbk", `${CHINESE}<br>欢迎光临`), cut]))).toBe(CHINESE);
  });

  test.each([
    "Ø 20 mm",
    "× × × × × × × × × × × ×",
    "21 × 14.6 × 7 cm, 40.6 × 17.8 × 30.5 cm",
    "Il file è già stato scaricato.",
    "Only £5 for 2 m³",
    "ÄÖÜäöüß",
    "© Café “Zoë” – ½ price, £3 · 25°C ™",
    "AÇÃO E INFORMAÇÕES ÚTEIS SOBRE CHÁ E CAFÉ",
    "Notre thé préféré coûte très peu, même à Noël, et ça plaît.",
    "Þórður á góða búð í bænum.",
  ])("western text stays windows-1252: %s", (text) => {
    expect(textOf(pageIn("windows-1252", text))).toBe(text);
  });

  test("so does a western page with a part in UTF-8", () => {
    const text = "Informações úteis: o chá é ótimo, você não vai querer outro.";
    const body = Buffer.concat([pageIn("windows-1252", text), Buffer.from(`<p>${text}`)]);
    expect(textOf(body)).toBe(text);
  });
});

test("any bytes have a text", () => {
  const pieces = [
    "<meta ",
    "charset",
    "=",
    '"',
    "'",
    ">",
    "<!--",
    "gbk",
    "utf-16",
    "<?xml ",
    "\xFF",
    "\xFE",
    "\0",
    " ",
  ];
  const readable = fc.property(
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30 }),
    (octets) => {
      expect(responseOf(octets).text.length).toBeLessThanOrEqual(octets.length);
    },
  );
  fc.assert(readable, { seed: 1, numRuns: 1000 });
});
