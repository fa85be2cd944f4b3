import { expect, test } from "vitest";
import { rehearse } from "../../src/check/rehearse.js";
import { DAY, HOUR } from "../../src/duration.js";
import { completeFeed, parseFeed, writeFeed, writeRedirect } from "../../src/formats/index.js";
import { compareFeeds } from "../../src/index.js";
import { feedServer } from "../support/feed-server.js";

const at = (day, hours = 0) => new Date(Date.UTC(2024, 4, 1, 10) + day * DAY + hours * HOUR);
const POSTS = ["Tides", "Mud", "Terns"].map((title, index) => {
  const url = `http://example.org/${title.toLowerCase()}`;
  return { id: url, url, title, content: `<p>All about ${title}.</p>`, published: at(-index) };
});
const write = (entries, head = {}, format = "rss-2.0") =>
  writeFeed(completeFeed({ title: "Notes", siteUrl: "http://example.org/", ...head, entries }, format), { format });
const feed = (...parts) => parseFeed(write(...parts));
const compare = (before, after) => compareFeeds(feed(before), feed(after));
const each = (change) => POSTS.map((post, index) => ({ ...post, ...change(post, index) }));
const moved = (from, to) => each(({ url }) => ({ id: url.replace(from, to), url: url.replace(from, to) }));
const wordpress = each((_, index) => ({ id: `http://example.org/?p=${index}` }));
const ghost = (more) =>
  each((post, index) => ({ id: `64f0c0ffee${index}`, url: `https://example.net/p${index}/`, ...more(post) }));
const shifted = ({ published }) => ({ published: new Date(published - 7 * HOUR) });
const withoutIds = (posts) => posts.map((post) => ({ ...post, id: undefined }));

test.each([
  ["https", POSTS, moved("http:", "https:"), ["scheme"]],
  ["a new domain", POSTS, moved("http://example.org", "https://example.net"), ["scheme", "domain"]],
  ["a closing slash", POSTS, moved(/$/, "/"), ["slash"]],
  ["WordPress to Hugo", wordpress, POSTS, ["engine"]],
  ["new links in another time zone", wordpress, ghost(shifted), ["engine"]],
  ["new links and excerpts", wordpress, ghost((post) => ({ ...shifted(post), content: "Short" })), ["engine"]],
  ["dates that were reset", wordpress, ghost(() => ({ published: at(90) })), ["engine"]],
  ["no dates", wordpress, ghost(() => ({ published: undefined })), ["engine"]],
  ["new titles", wordpress, ghost(({ title }) => ({ title: `${title} | Notes` })), ["engine"]],
  ["new links for items without ids", withoutIds(POSTS), withoutIds(moved("http:", "https:")), ["scheme"]],
  ["ids for items that had none", withoutIds(POSTS), wordpress, ["engine"]],
])("%s brings every entry again", (_, before, after, reasons) => {
  const fresh = { id: "urn:x:fresh", title: "Fresh", content: "News", published: at(1) };
  const findings = compare(before, [fresh, ...after]);
  expect(findings).toMatchObject([{ code: "entries-repeat", level: "error", count: 3 }]);
  expect(findings[0].repeats).toMatchObject(before.map(({ id, url }) => ({ oldId: id ?? url, reasons })));
  expect(findings[0].message).toContain(before[0].id ?? before[0].url);
});

test("entries that share a title and a text are told apart by their shifted times", () => {
  const links = [5, 6].map((day) => ({ id: `urn:x:${day}`, title: "Links", content: "See", published: at(day) }));
  const after = [...links.map((post) => ({ ...post, id: `${post.id}:b`, ...shifted(post) })), ...ghost(shifted)];
  expect(compare([...links, ...POSTS], after)[0].repeats.slice(0, 2)).toMatchObject([
    { oldId: "urn:x:5", newId: "urn:x:5:b" },
    { oldId: "urn:x:6", newId: "urn:x:6:b" },
  ]);
});

test("another format, edits and new posts bring nothing again while the ids stay", () => {
  const after = [
    { id: "urn:x:1", title: "Fresh", published: at(1) },
    ...each(() => ({ content: "Edited" })).slice(0, 2),
  ];
  for (const format of ["atom-1.0", "json-1.1"]) expect(compareFeeds(feed(POSTS), feed(after, {}, format))).toEqual([]);
  expect(compare(withoutIds(POSTS), POSTS)).toEqual([]);
});

test.each([
  ["its title, a week later", { url: "http://example.org/2", content: "Other", published: at(7) }],
  ["its title, hours later", { url: "http://example.org/2", content: undefined, published: at(0, 3) }],
  ["its title and link", { content: "Other", published: at(0, 6) }],
  ["its title and text, a day later", { url: "http://example.org/2", published: at(1) }],
  ["its link", { title: "Other", content: "Other", published: at(1) }],
  ["its time", { url: "http://example.org/2", title: "Other", content: "Other" }],
])("a new post is no repeat of one that has left, for sharing %s", (_, change) => {
  const weekly = { id: "urn:x:1", url: "http://example.org/1", title: "Weekly", content: "Same", published: at(0) };
  expect(compare([weekly, ...POSTS], [{ ...weekly, id: "urn:x:2", ...change }, ...POSTS])).toEqual([]);
});

test("after a change of engine, a new post with an old one's title is still new", () => {
  const weekly = { id: "http://example.org/?p=9", url: "http://example.org/week-1", title: "Weekly", content: "Rain" };
  const next = { id: "64f0beef", url: "https://example.net/week-2/", title: "Weekly", content: "Sun" };
  for (const [before, after] of [
    [undefined, undefined],
    [at(0), at(7)],
  ]) {
    const findings = compare(
      [{ ...weekly, published: before }, ...wordpress],
      [{ ...next, published: after }, ...ghost(shifted)],
    );
    expect(findings).toMatchObject([{ count: 3 }]);
  }
});

const episode = (host) => [{ ...POSTS[0], enclosures: [{ url: `https://${host}/1.mp3?token=secret` }] }];

test.each([
  ["id-changed", "error", feed(POSTS, { id: "urn:x:a" }), feed(POSTS, { id: "urn:x:b" }, "atom-1.0")],
  ["id-dropped", "warning", feed(POSTS, { id: "urn:x:a" }), feed(POSTS)],
  ["enclosure-changed", "warning", feed(episode("a.example")), feed(episode("b.example"))],
  ["enclosure-changed", "warning", feed(episode("a.example")), feed(POSTS.slice(0, 1))],
  ["id-reused", "warning", feed([POSTS[1]]), feed([{ ...POSTS[0], id: POSTS[1].id }])],
  ["older-entries", "warning", feed([POSTS[0]]), feed(POSTS)],
  ["nothing-shared", "warning", feed([POSTS[1]]), feed([POSTS[0]])],
])("%s is found as %s", (code, level, before, after) => {
  expect(compareFeeds(before, after)).toMatchObject([{ code, level, message: expect.not.stringContaining("secret") }]);
});

test("many entries that are all alike are each paired once", () => {
  const many = (host) => ({
    ...feed([]),
    entries: Array.from({ length: 5000 }, (_, n) => ({
      id: `${host}${n}`,
      title: "A",
      published: at(0),
      enclosures: [],
    })),
  });
  expect(compareFeeds(many("a"), many("b"))).toMatchObject([{ count: 5000 }]);
});

const redirect = (status) => (location) => ({ status, headers: { location } });

test.each([
  ["no redirect", () => write(POSTS), ["not-redirected"], "does not lead"],
  ["only a marker", (newUrl) => write(POSTS, { newUrl }), ["not-redirected"], "most readers"],
  ["other ids", () => write(wordpress), ["entries-repeat", "not-redirected"], "3 entries"],
  ["301", redirect(301), ["not-compared"], "permanently"],
  ["an XML redirect", writeRedirect, ["not-compared"], "permanently"],
  ["302", redirect(302), ["temporary-redirect", "not-compared"], "temporary"],
  ["404", () => 404, ["http-status"], "cut off"],
])("the old address answers with %s", async (_, answer, codes, words) => {
  const server = await feedServer();
  const newUrl = server.set("/new", write(POSTS));
  const findings = await rehearse(server.set("/old", answer(newUrl)), newUrl, { allowPrivate: true });
  expect(findings.map(({ code }) => code)).toEqual(codes);
  expect(findings[0].message).toContain(words);
});
