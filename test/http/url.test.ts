import fc from "fast-check";
import { expect, test } from "vitest";
import { mayReceive, parseAddress } from "../../src/http/url.js";

test.each([
  ["example.org", "https://example.org/", true],
  ["localhost:8080/x", "https://localhost:8080/x", true],
  ["[::1]:8080", "https://[::1]:8080/", true],
  ["//example.org/feed", "https://example.org/feed", true],
  ["example.org/@me.rss?a=b:c", "https://example.org/@me.rss?a=b:c", true],
  ["feed://example.org/rss", "https://example.org/rss", true],
  ["itpc://example.org/rss", "https://example.org/rss", true],
  ["feed:https://example.org/rss", "https://example.org/rss", false],
  ["feed://http://example.org/rss", "http://example.org/rss", false],
  ["\ufeff <HTTP://Example.ORG:80/a b#top>\r\n", "http://example.org/a%20b", false],
  ["“https://bücher.example/é”", "https://xn--bcher-kva.example/%C3%A9", false],
  ["https//example.org", "https://example.org/", false],
])("%j is the address %s", (typed, url, schemeGuessed) => {
  expect(parseAddress(typed)).toEqual({ url, schemeGuessed });
});

test.each([
  ["https://m%C3%A9:p%40ss@example.org/a", "mé", "p@ss"],
  ["me:100%@example.org/a", "me", "100%"],
  ["https://me@mail.example:p@ss@example.org/a", "me@mail.example", "p@ss"],
  ["https://token@example.org/a", "token", ""],
])("the credentials of %s are split off", (typed, username, password) => {
  const credentials = { origin: "https://example.org", username, password };
  expect(parseAddress(typed)).toMatchObject({ url: "https://example.org/a", credentials });
});

test.each([
  "",
  "two words",
  "./feed.xml",
  "/home/me/feed.xml",
  "C:\\feed.xml",
  "file:///feed.xml",
  "mailto:me@example.org",
  "me@example.org",
  "https://",
  "https://a.example/\nhttps://b.example/",
  "ftp://me:secret@example.org",
  "https://me:secret/x@example.org",
  "me:secret#x@example.org",
])("%j is refused in one line with no password", (typed) => {
  const message = expect.not.stringMatching(/secret|\n/);
  expect(() => parseAddress(typed)).toThrow(expect.objectContaining({ code: "invalid-url", message }));
});

test("a parsed address parses to itself", () => {
  const property = fc.property(fc.webUrl({ withFragments: true, withQueryParameters: true }), (typed) => {
    fc.pre(URL.canParse(typed));
    const { url } = parseAddress(typed);
    expect(parseAddress(url)).toEqual({ url, schemeGuessed: false });
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ["http://a.test", "http://a.test/x", true],
  ["http://a.test", "https://a.test/x", true],
  ["https://a.test", "http://a.test/x", false],
  ["https://a.test", "https://a.test:8443/x", false],
  ["https://a.test", "https://www.a.test/x", false],
  ["https://a.test", "nonsense", false],
])("credentials for %s may go to %s: %s", (origin, url, may) => {
  expect(mayReceive({ origin }, url)).toBe(may);
});
