import { expect, test } from "vitest";
import { noteReader, Response } from "./response.js";

function read(...scripts: string[]) {
  const body = scripts.map((text) => `<script type="application/ld+json">${text}</script>`);
  const response = new Response("https://a.test/", { body: body.join("") });
  const warnings: string[] = [];
  noteReader(response, { log: { warn: (_fields, message) => warnings.push(message) } });
  response.jsonLd();
  return { objects: response.jsonLd(), warnings };
}

test.each([
  ['{"a":[1,2,],"b":",}",}', [{ a: [1, 2], b: ",}" }]],
  [
    '// by "a plugin"\n{"a":"https://a.test/*", /* b */ "c":1 // d\n}',
    [{ a: "https://a.test/*", c: 1 }],
  ],
  ['<!-- SEO {v2} -->\n{"a":"<!-- -->"}<!-- end -->', [{ a: "<!-- -->" }]],
  ['<!--\n{"a":1}\n//-->', [{ a: 1 }]],
  ['//<![CDATA[{"a":[[1]]}//]]>', [{ a: [[1]] }]],
  ['\ufeff{\u00a0"a":"b\x08c",\x03}', [{ a: "b\bc" }]],
  [String.raw`{"a":"it\'s 5\6 \\' \u00e9"}`, [{ a: "it's 5\\6 \\' é" }]],
  ["{&quot;a&quot;:&quot;b &amp; c&#34;}", [{ a: "b & c" }]],
  ['{"a":"&quot;b&quot;",}', [{ a: "&quot;b&quot;" }]],
  ['{"a":1}{"a":2},\n[{"a":3}];', [{ a: 1 }, { a: 2 }, { a: 3 }]],
  ['{"a":12345678901234567890,}', [{ a: 12345678901234567890n }]],
  ['{"@context":"c","@graph":[{"a":1},[{"@graph":{"a":2}}]]}', [{ a: 1 }, { a: 2 }]],
  ['{"@type":"Product","@graph":[{"a":1}]}', [{ "@type": "Product" }, { a: 1 }]],
  [" \n<!-- none -->", []],
])("reads %j", (script, objects) => {
  expect(read(script)).toEqual({ objects, warnings: [] });
});

test.each(['{"a":"27" wide","b":{"c":1}}', '{"a":{"b":1}', '{"a":1 2}', '{"a":}', "oops"])(
  "%j is logged once, and costs only itself",
  (script) => {
    expect(read(`{"n":1}${script}`, '{"n":2}')).toEqual({
      objects: [{ n: 1 }, { n: 2 }],
      warnings: [expect.stringContaining("Cannot read the JSON-LD script that begins")],
    });
  },
);
