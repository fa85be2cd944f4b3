import { decodeHTMLStrict } from "entities/decode";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseFeed } from "../../src/formats/parse.js";

const read = (text) => parseFeed(`<rss><channel><item><description>a${text}z</description></item></channel></rss>`);
const SOUND = [
  "&lt;",
  "&gt;",
  "&amp;",
  "&quot;",
  "&apos;",
  "&#39;",
  "&#038;",
  "&#x2019;",
  "&#xE9;",
  "&#10;",
  "&#150;",
  "&#x7ff;",
  "&#x800;",
];
const FAULTY = ["&", "&l", "&lt ", "&am;", "&ampx;", "&quote;", "&nbsp;", "&#;", "&#x;", "&#12a;", "&#xg;"];
const PLAIN = ["lt;", ";", "#", " ", "é", "😀", "word"];

test("references read as a browser reads them, and only those that XML lacks bring a warning", () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...SOUND, ...PLAIN)),
      fc.option(fc.constantFrom(...FAULTY)),
      (parts, fault) => {
        const text = `${parts.join("")}${fault ?? ""}`;
        const { entries, warnings } = read(text);
        expect(entries[0].summary).toBe(`a${decodeHTMLStrict(text)}z`);
        expect(warnings).toHaveLength(fault ? 1 : 0);
      },
    ),
    { seed: 3, numRuns: 1000 },
  );
});

test("a reference or an emoji is whole wherever it stands in a long text", () => {
  for (let length = 21_815; length < 21_845; length++) {
    const padding = "日".repeat(length);
    const { entries, warnings } = read(`${padding}&#x02019;😀&lt;&amp;${padding}😀&quot;`);
    expect([entries[0].summary, warnings]).toEqual([`a${padding}’😀<&${padding}😀"z`, []]);
  }
});

test("a text that ends in half a reference is not completed by an earlier one", () => {
  const idOf = (text) => parseFeed(`<rss><channel><item><guid>${text}</guid></item></channel></rss>`).entries[0].id;
  for (const end of ["&", "&l", "&lt", "&#3"]) {
    expect(idOf("t;t;t;;;&amp;")).toBe("t;t;t;;;&");
    expect(idOf(end)).toBe(end);
  }
});

test("a control character is found after any number of lines", () => {
  for (const lines of [0, 199, 200, 201, 5000]) {
    const { entries, warnings } = read(`${"line\n".repeat(lines)}\u0001`);
    expect(entries[0].summary).toBe(`a${"line\n".repeat(lines)}z`);
    expect(warnings).toMatchObject([{ code: "control-character", line: lines + 1 }]);
  }
});
