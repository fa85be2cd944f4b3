import fc from "fast-check";
import { expect, test } from "vitest";
import { findMatches } from "../../src/query/highlight.js";
import { matcherFor } from "../../src/query/match.js";
import { namesFeed, namesFolder, parseQuery } from "../../src/query/parse.js";
import { keepRuleMeaning } from "../../src/query/upgrade.js";
import { warningsFor } from "../../src/query/warnings.js";
import { words } from "../../src/query/words.js";

const show = (term) =>
  `${term.negated ? "-" : ""}${term.field ?? term.kind}(${term.words?.join(" ") ?? term.value ?? term.source ?? new Date(term.time).toISOString()})${term.prefix ? "*" : ""}`;

test.each([
  ['a OR b -c "d e"', "text(a)|text(b) -text(c) text(d e)"],
  ["“a b” „c d“ -«e f»", "text(a b) text(c d) -text(e f)"],
  ['a "b c', "text(a) text(b c)"],
  ['Title:"a b" -author:Zoë', "title(a b) -author(zoe)"],
  ['feed:"Daily News" OR folder:A/B', "feed(Daily News)|folder(A/B)"],
  ["is:Unread -is:starred", "is(unread) -is(starred)"],
  ["after:2024/3/9 before:2025", "after(2024-03-09T00:00:00.000Z) before(2025-01-01T00:00:00.000Z)"],
  ["is:new before:2024-02-30 re:think title:", "text(is new) text(before 2024 02 30) text(re think) text(title)"],
  ["https://example.org/a e-mail --force", "text(https example org a) text(e mail) text(force)"],
  ["OR a OR OR b - or OR", "text(a)|text(b) text(or)"],
  ["OR", "text(or)"],
  ['URL:Shorts url:"/a/" url:/a/b -tag:"To Do" has:Audio', "url(shorts) url(/a/) url(/a/b) -tag(to do) has(audio)"],
  ['title:/^a "b" [/]\\/$/ OR -url:/a/b/i c', 'title(^a "b" [/]\\/$)|-url(a/b) text(c)'],
  ["url:/blog -url:/x/", "url(/blog) -url(x)"],
  ['ter* title:ter* "a ter*" "a ter"* *bold* *', "text(ter)* title(ter)* text(a ter)* text(a ter)* text(bold)"],
  ["東京\u3000タワー", "text(東 京) text(タ ワ ー)"],
  ['* ( "" -', ""],
])("%j means %s", (text, meaning) => {
  const groups = parseQuery(text).map((group) => group.map(show).join("|"));
  expect(groups.join(" ")).toBe(meaning);
});

test("any text is a query of non-empty groups, whose phrases are words of the index", () => {
  const pieces = fc.constantFrom(...'"“- :*\0é東', "OR", "title:", "feed:", "is:", "read", "after:", "2024", "\ud800");
  const property = fc.property(fc.oneof(fc.string({ unit: pieces }), fc.string({ unit: "binary" })), (text) => {
    for (const group of parseQuery(text)) {
      expect(group).not.toEqual([]);
      for (const term of group.filter(({ kind }) => kind === "text")) {
        expect(term.words).not.toEqual([]);
        expect(words(term.words.join(" "))).toEqual(term.words);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

const feed = { id: 7, title: "Zoë’s 404 Café", url: "https://birds.example/2024/feed", folder: "Nature/Wading Birds" };

test.each([
  ["7", true],
  ["404", true],
  ["2", false],
  ["zoe's", true],
  ["CAF", true],
  ["birds.example", true],
  ["fish", false],
  ["—", false],
])("feed:%s names the feed: %s", (value, named) => expect(namesFeed(value, feed)).toBe(named));

test.each([
  ["nature", feed.folder, true],
  ["NATURE/wading birds/", feed.folder, true],
  ["nat", feed.folder, false],
  ["wading birds", feed.folder, true],
  ["新闻", "新闻/科技", true],
  ["nature", undefined, false],
])("folder:%s names %s: %s", (value, folder, named) => expect(namesFolder(value, folder)).toBe(named));

const entry = {
  title: "Bar-tailed godwit",
  author: "Renée Dupont",
  text: "Flew from Alaska to 東京都.",
  url: "https://birds.example/2024/03/caf%C3%A9",
  categories: ["Wading-Birds"],
  has: ["audio"],
  tags: ["Later"],
  read: false,
  starred: true,
  date: Date.UTC(2024, 2, 9),
  feed,
};

test.each([
  ["GODWIT renee alaska", true],
  ["god", false],
  ['"bar tailed"', true],
  ['"tailed bar"', false],
  ['"godwit renee"', false],
  ["title:alaska", false],
  ["author:dupont", true],
  ["curlew OR godwit", true],
  ["godwit -alaska", false],
  ["-curlew", true],
  ["東京", true],
  ["京東", false],
  ["is:unread is:starred feed:cafe folder:nature", true],
  ["is:read OR is:unstarred", false],
  ["after:2024-03-09 before:2024-03-10", true],
  ["before:2024-03-09", false],
  ["", false],
  ["godw* title:bar-tail*", true],
  ["odwit*", false],
  ["title:/^BAR-\\w+ god/ author:/RENÉE/", true],
  ["title:/alaska/", false],
  ["-title:/(/", false],
  ["url:CAFÉ url:caf%c3 url:/\\/2024\\/\\d+/", true],
  ['category:"wading birds" category:/^wad/', true],
  ["category:wading", false],
  ["tag:later has:audio -has:video -is:duplicate", true],
])("%j matches the entry: %s", async (text, matches) =>
  expect((await matcherFor(parseQuery(text)))(entry)).toBe(matches),
);

test.each([
  ["cafe strasse", "Cafe\u0301 an der Straße, cafes", ["Cafe\u0301", "Straße"]],
  ['"a b" "b c" -d', "A, b c d", ["A, b c"]],
  ["東京", "😀在東京都", ["東京"]],
  ["author:a b", "a b", ["b"]],
  ["oneill c++ ter*", "O’Neill on C++, C and terns", ["O’Neill", "C++", "terns"]],
])("%j is highlighted in %j", (query, text, found) => {
  expect(findMatches(parseQuery(query), text, "text").map((range) => text.slice(...range))).toEqual(found);
});

test.each([
  ["C++", "Modern C++17", true],
  ["C++", "Ｃ＋＋入門", true],
  ["C++", "Washington, D.C.", false],
  ["C++", "C# in depth", false],
  ["C#", "Vitamin C", false],
  ["C#", "C#/.NET", true],
  ['"learn c++ in ten easy days"', "Learn C++ in ten easy days", true],
  ["notepad", "Notepad++ 9", true],
  ['"issue 12"', "issue#12", true],
  ["oneill", "O’Neill", true],
  ["o'neill", "O’Neill", true],
  ["neill", "O'Neill", true],
  ['"by eugene oneill again"', "A play by Eugene O’Neill again", true],
  ['"dont panic its fine"', "Don't panic: it's fine", true],
  ['"elon musk"', "Elon Musk’s rocket", true],
  ['"rocket elon"', "Elon Musk’s rocket", false],
  ["oneill", "O Neill", false],
  ["shell OR were OR wed OR dune", "She'll say we're sure we'd like d'une", false],
  ["loreal", "L'Oréal", true],
])("%j finds %j: %s", async (text, title, found) => {
  expect((await matcherFor(parseQuery(text)))({ ...entry, title })).toBe(found);
});

test.each([
  ["titel:tern", "no operator titel:"],
  ["-is:new", "is: takes read"],
  ["has:pdf", "has: takes audio"],
  ["before:yesterday", "takes a date"],
  ["title: tern", "space after the colon"],
  ["/ads?/", "a pattern is written"],
  ["title:/ads", "a pattern is written"],
  ["te*rn", "only at the end"],
  ["url:*.example.org", "no wildcard"],
  ["a AND b", "as a word"],
  ["(title:a OR title:b)", "no brackets"],
  ["-(tern OR gull)", "no brackets"],
  ["title:(tern OR gull)", "no brackets"],
  ['("arctic tern" gull) OR puffin', "no brackets"],
  ["!sponsored", "- means"],
  ["tern | gull", "Write OR"],
  ["title:/(?=a)/", "look-ahead"],
  ["title:/a(/", "missing closing )"],
  ["title:/(.{999}){999}/", "cannot be used"],
])("%j gets a warning", async (text, warning) =>
  expect(await warningsFor(text)).toEqual([expect.stringContaining(warning)]),
);

test("operators, links, times and quoted text get no warning", async () => {
  expect(await warningsFor('https://example.org/a 10:30 "re:think" ter* url:/a title:/a b/ -tag:x OR c++')).toEqual([]);
});

test.each([
  ["tag:team -url:ads.example is:read", '"tag team" -"url ads.example" is:read'],
  ['ad* OR title:spon* "a b*" feed:x*', '"ad" OR title:"spon" "a b" feed:x*'],
  ["title:/a b/ is:duplicate", 'title:"/a" b/ "is duplicate"'],
  ['category:"a b" * tern', '"category a b" * tern'],
])("the old rule %j is now %j", (old, now) => expect(keepRuleMeaning(old)).toBe(now));
