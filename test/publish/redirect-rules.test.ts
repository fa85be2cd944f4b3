import { expect, test } from "vitest";
import { redirectRules } from "../../src/publish/index.js";

const from = "https://example.org/feeds/news.atom";

test("each server gets a line for a moved file, and one for a file that is gone", () => {
  expect(redirectRules([{ from, to: "https://example.net/n" }, { from: "https://example.org/old" }])).toEqual({
    nginx: 'location = /feeds/news.atom { return 301 "https://example.net/n"; }\nlocation = /old { return 410; }\n',
    apache: 'RedirectMatch 301 "^/feeds/news\\.atom$" "https://example.net/n"\nRedirectMatch 410 "^/old$"\n',
    caddy: "redir /feeds/news.atom https://example.net/n 301\nrespond /old 410\n",
    _redirects: "/feeds/news.atom https://example.net/n 301!\n/old /old 410!\n",
  });
});

test("nothing in an address is read as a variable, a wildcard or the end of a line", () => {
  const rules = redirectRules([{ from: "https://example.org/a b%0A*", to: 'https://example.net/$1/:x?{a}"\\&b\n' }]);
  const target = "https://example.net/%241/:x?%7Ba%7D%22%5C&b";
  expect(redirectRules([{ from, to: "https://example.net/?a&b" }]).apache).toContain('"https://example.net/?a\\&b"');
  expect(rules).toMatchObject({
    nginx: `location ~ "^/a\\x20b\\x0a\\x2a$" { return 301 "${target}"; }\n`,
    apache: expect.stringContaining(
      `"^/a\\x20b\\x0a\\x2a$"\nRewriteRule ^ "${target.replaceAll("%", "\\%")}" [R=301,NE,L]`,
    ),
    caddy: expect.stringContaining(" path_regexp `^/a\\x20b\\x0a\\x2a$`\n"),
    _redirects: `/a%20b%0A%2A ${target.replace(":x", "%3Ax")} 301!\n`,
  });
});

test.each(["", "/new", "https://ann:secret@example.net/", "https://a$b.example/", from])("%j is refused", (to) => {
  expect(() => redirectRules([{ from, to }])).toThrow(expect.objectContaining({ name: "GodwitError" }));
});
