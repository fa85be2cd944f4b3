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

test.each([
  "http://ann:2024/Secret@host/paid",
  "http://ann:2024#Secret@host/paid",
  "http://ann:2024?Secret@host/paid",
  "http://ann:2024?Secret=1@host/paid",
  "http://ann:2024\\Secret@host/paid",
  "http://ann:/Secret@host/paid",
  "http://ann:Secret/2024@host/paid",
  "http://ann:2024/a/Secret@example.org/@ann?mail=a@b.c",
  "http://ann:2024/@example.org/paid",
  "http://ann:2024/@127.0.0.1:8080",
  "http://ann.lee:2024/Secret@example.org/paid",
  "http://ann@mail.example:2024#Secret@example.org/paid",
  "http://ann:p@ss/Secret@example.org/paid",
  "http://ann:p@1#Secret@example.org/paid",
  "ann:2024/Secret@example.org/paid",
  "feed://ann:2024/Secret@example.org/paid",
])("%s, whose password would be read as a path, is refused with a pointer to the login", (typed) => {
  const message = expect.stringMatching(/^(?!.*(Secret|2024)).*--login/);
  expect(() => parseAddress(typed)).toThrow(expect.objectContaining({ code: "invalid-url", message }));
});

test.each([
  "https://medium.com/@ann/feed",
  "https://example.org/users/ann@example.org",
  "http://localhost:3000/@ann.rss",
  "http://127.0.0.1:8080/@ann",
  "http://[::1]:8080/ann@example.org",
  "http://nas:8080/@ann/feed",
  "http://nas:8080/@ann@social.example.rss",
  "http://nas:8080/feed?a=1&mail=a@b.c",
  "https://example.org:8443/?mail=a@b.c",
  "https://example.org:8443/@ann.lee/feed",
  "https://example.org:8443/lists/dev@example.org/feed",
])("%s keeps its @, also after a password", (url) => {
  expect(parseAddress(url)).toEqual({ url, schemeGuessed: false });
  expect(parseAddress(url.replace("//", "//me:pw@"))).toMatchObject({ url, credentials: { password: "pw" } });
});

test.each([
  ["100%41x", "100Ax", "100%41x"],
  ["é:@%2F", "é:@/", "é:@%2F"],
  ["é 100%", "é 100%", undefined],
])("the password %j is %j, or as typed %j", (typed, password, raw) => {
  const { credentials, rawPassword } = parseAddress(`https://me:${typed}@example.org:8443/@me`);
  expect([credentials.password, rawPassword]).toEqual([password, raw]);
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
