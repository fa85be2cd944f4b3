import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { parseFeed } from "../../src/formats/parse.js";
import { newFeedState } from "../../src/lifecycle/change.js";
import { matchEntries } from "../../src/lifecycle/matching.js";
import { plan } from "../../src/lifecycle/plan.js";
import { atom, item, rss } from "../support/feed-server.js";
import { toItems } from "../support/planned-story.js";

const NOW = Date.UTC(2026, 2, 2, 12);
const URL = "https://example.org/feed";
const itemsOf = (body) => toItems(parseFeed(body));
const stored = (body) => itemsOf(body).map((one, id) => ({ ...one, id, pruned: false }));

function poll(state, body, { known = [], hops = [], response = {}, random = 0.5, now = NOW } = {}) {
  const outcome = { kind: "feed", feed: parseFeed(body), delta: false, body: { hash: body, size: 1, wireSize: 1 } };
  const result = {
    url: hops.at(-1)?.to ?? URL,
    hops,
    response: response,
    private: false,
    offered: [],
    cost: {},
    ...outcome,
  };
  return plan(state, { result, items: itemsOf(body), known, now, startedAt: now, random, missingAfter: 7 * DAY });
}
const first = (body, options) => poll(newFeedState(URL, false, NOW), body, options).next;

describe("the same feed?", () => {
  const MOVED = [{ to: "https://example.net/feed", permanent: true, by: "HTTP 301" }];
  const feed = (id, title, names) => atom(names, { id, title });

  test.each([
    ["moved, equal ids, nothing else shared", MOVED, "urn:a", feed("urn:a", "Other", ["X"]), "same"],
    ["moved, different ids, all else shared", MOVED, "urn:a", feed("urn:b", "Notes", ["A"]), "asked"],
    ["moved, ids that differ only in case", MOVED, "urn:a", feed("urn:A", "Notes", ["X"]), "held"],
    ["moved, no new id, a shared entry", MOVED, "urn:a", feed(null, "Other", ["A"]), "same"],
    ["moved, no old id, a shared title", MOVED, null, feed("urn:b", "Notes", ["X"]), "on trial"],
    ["moved, no ids, only the site shared", MOVED, null, feed(null, "Other", ["X"]), "held"],
    ["not moved, a new id, a shared title", [], "urn:a", feed("urn:b", "Notes", ["X"]), "same"],
    ["not moved, a new id, a shared entry", [], "urn:a", feed("urn:b", "Other", ["A"]), "same"],
    ["not moved, a new id, nothing shared", [], "urn:a", feed("urn:b", "Other", ["X"]), "held"],
    ["not moved, no ids, nothing shared", [], null, feed(null, "Other", ["X"]), "same"],
  ])("%s", (_, hops, id, body, verdict) => {
    const before = feed(id, "Notes", ["A"]);
    const { next, raise } = poll(first(before), body, { hops, known: stored(before) });
    const unasked = next.pollState.identity.detour ? "on trial" : "same";
    expect(next.status === "held" ? "held" : raise.length > 0 ? "asked" : unasked).toBe(verdict);
    expect(next.url).toBe(verdict === "same" ? (hops[0]?.to ?? URL) : URL);
  });

  test.each([
    [["urn:2"], "held"],
    [["urn:2", "urn:2", "urn:3"], "held"],
    [["urn:2", "urn:3"], "active"],
    [["urn:2", "urn:3", "urn:3"], "active"],
  ])("after the ids %j, a move to yet another leaves it %s", (ids, status) => {
    const state = ids.reduce((one, id) => poll(one, feed(id, "Notes", [])).next, first(feed("urn:1", "Notes", [])));
    expect(poll(state, feed("urn:9", "Notes", ["X"]), { hops: MOVED }).next.status).toBe(status);
  });

  test("a changed id is noted in the history", () => {
    expect(poll(first(feed("urn:2025", "Notes", [])), feed("urn:2026", "Notes", [])).history).toMatchObject([
      { kind: "id-changed" },
    ]);
  });

  test("podcast:guid is a permanent id, and rdf:about is not", () => {
    expect(first(rss([], { extra: "<podcast:guid>9b02</podcast:guid>" })).permanentId).toBe("9b02");
    const rdf =
      '<rdf:RDF xmlns="http://purl.org/rss/1.0/"><channel rdf:about="https://example.org/"><title>T</title></channel></rdf:RDF>';
    expect(first(rdf).permanentId).toBeNull();
  });
});

describe("the same entry?", () => {
  const [d1, d2] = ["2026-01-01", "2026-01-02"];
  const enclosed = (n) => ({ title: "News", extra: `<enclosure url="https://example.org/${n}.mp3"/>` });

  test.each([
    ["an id outlasts an edit", [item("A", { date: d1 })], [item("B", { id: "id-A", date: d1 })], [0]],
    [
      "an id used for a wholly other article",
      [item("A", { date: d1 })],
      [item("B", { id: "id-A", date: d2 })],
      [undefined],
    ],
    ["a URL outlasts a new title", [{ url: URL, title: "A", date: d1 }], [{ url: URL, title: "B", date: d1 }], [0]],
    [
      "a URL with a new title and date",
      [{ url: URL, title: "A", date: d1 }],
      [{ url: URL, title: "B", date: d2 }],
      [undefined],
    ],
    [
      "a URL that two have had",
      [
        { url: URL, title: "A" },
        { url: URL, title: "B" },
      ],
      [{ url: URL, title: "C" }],
      [undefined],
    ],
    ["title and enclosure", [enclosed(1)], [enclosed(2), enclosed(1)], [undefined, 0]],
    ["text alone", [{ body: "One" }], [{ body: "Two" }, { body: "One" }], [undefined, 0]],
    ["a new id, equal date and title", [item("A", { date: d1 })], [{ id: "x", title: "A", date: d1 }], [undefined]],
    [
      "a new id, equal date, title and link",
      [item("A", { date: d1 })],
      [item("A", { id: "x", date: d1, body: null })],
      [0],
    ],
    ["a new id, equal date and body", [item("A", { date: d1 })], [{ id: "x", body: "The text of A.", date: d1 }], [0]],
    [
      "a new id, equal date and text, another title and picture",
      [item("A", { date: d1, body: `<img src="a.jpg">${"A long caption. ".repeat(5)}` })],
      [item("B", { date: d1, body: `<img src="b.jpg">${"A long caption. ".repeat(5)}` })],
      [undefined],
    ],
    [
      "an article's id on a note of another time",
      [item("A", { date: d2 })],
      [{ id: "id-A", body: "A note.", date: `${d2}T00:20Z` }],
      [undefined],
    ],
    ["a new id, equal date and nothing else", [{ id: "a", date: d1 }], [{ id: "b", date: d1 }], [undefined]],
    [
      "a new id while the old is still listed",
      [item("A", { date: d1 })],
      [item("A", { id: "x", date: d1 }), item("A", { date: d1 })],
      [undefined, 0],
    ],
    [
      "a match that is not unique",
      [
        { id: "a", title: "T", date: d1 },
        { id: "b", title: "T", date: d1 },
      ],
      [{ id: "c", title: "T", date: d1 }],
      [undefined],
    ],
    [
      "no dates, equal title and URL but for tracking",
      [item("A")],
      [item("A", { id: "x", url: "http://example.org/A?utm_medium=rss" })],
      [0],
    ],
    [
      "no dates, another query and text",
      [item("A")],
      [item("A", { id: "x", url: "https://example.org/A?page=2", body: "What came after that." })],
      [undefined],
    ],
  ])("%s", (_, before, after, expected) => {
    const items = itemsOf(rss(after));
    const matches = matchEntries(items, stored(rss(before)), { whole: true });
    expect(items.map((one) => matches.get(one)?.id)).toEqual(expected);
  });

  test("absence from a partial document is no evidence", () => {
    const [before, after] = ["a", "b"].map((id) => rss([item("A", { id, date: d1 })]));
    expect(matchEntries(itemsOf(after), stored(before), { whole: false }).size).toBe(0);
  });

  test("any document, in any order, matches all that it stored", () => {
    const maybe = (...values) => fc.constantFrom(undefined, ...values);
    const entry = fc.record({
      id: maybe("1", "2"),
      url: maybe(URL, `${URL}/2`),
      title: maybe("A", "B"),
      date: maybe(d1, d2),
      body: maybe("x", "y"),
    });
    const property = fc.property(fc.array(entry), (entries) => {
      const items = itemsOf(rss(entries.toReversed()));
      expect(matchEntries(items, stored(rss(entries)), { whole: true }).size).toBe(items.length);
    });
    fc.assert(property, { seed: 7, numRuns: 500 });
  });
});

describe("the schedule", () => {
  const posting = (every, extra = "", prefix = "p") =>
    rss(
      Array.from({ length: 20 }, (_, n) => item(prefix + n, { date: NOW - (n + 1) * every })),
      { extra },
    );
  const wait = (body, options) => first(body, options).nextPollAt - NOW;

  test("goes by the square root of the posting rate, between 30 minutes and 12 hours", () => {
    expect(wait(posting(4 * DAY)) / wait(posting(DAY))).toBeCloseTo(2);
    expect([wait(posting(MINUTE), { random: 0 }), wait(posting(365 * DAY), { random: 0.99 })]).toEqual([
      30 * MINUTE,
      12 * HOUR,
    ]);
    expect(wait(posting(DAY), { random: 0.1 })).toBeLessThan(wait(posting(DAY), { random: 0.9 }));
  });

  test.each([
    ["<ttl>180</ttl>", {}, 3 * HOUR],
    ["<ttl>100000</ttl>", {}, DAY],
    ["<ttl>1</ttl>", {}, 30 * MINUTE],
    ["<sy:updatePeriod>daily</sy:updatePeriod><sy:updateFrequency>4</sy:updateFrequency>", {}, 6 * HOUR],
    ["<sy:updatePeriod>yearly</sy:updatePeriod>", {}, DAY],
    ["", { freshFor: 2 * HOUR }, 2 * HOUR],
    ["", { freshFor: 9 * DAY }, DAY],
    ["<skipHours><hour>12</hour><hour>13</hour></skipHours>", {}, 2 * HOUR],
    ["<skipDays><day>Monday</day><day>Tuesday</day></skipDays>", {}, 36 * HOUR],
    [
      `<skipHours>${Array.from({ length: 24 }, (_, hour) => `<hour>${hour}</hour>`).join("")}</skipHours>`,
      {},
      30 * MINUTE,
    ],
  ])("obeys %s %j", (extra, response, expected) => {
    expect(wait(posting(MINUTE, extra), { response })).toBe(expected);
  });

  test("halves the interval of a long feed that turns over, down to 10 minutes, and eases off again", () => {
    let state = first(posting(MINUTE));
    const waits = ["a", "b", "c", "c", "c"].map((prefix, n) => {
      const body = posting(MINUTE, "", prefix);
      state = poll(state, body, { known: n > 2 ? stored(body) : [] }).next;
      return (state.nextPollAt - NOW) / MINUTE;
    });
    expect(waits).toEqual([15, 10, 10, 20, 30]);
  });
});

test("a plan alters nothing that it is given", () => {
  const state = first(atom(["A"]));
  const copy = structuredClone(state);
  poll(state, atom(["B"], { id: "urn:other" }), { now: NOW + DAY });
  expect(state).toEqual(copy);
});
