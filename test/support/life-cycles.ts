// Sequences of polls that readers get wrong, each with its right outcome. They are run on `plan` and on a whole reader.
import { expect } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/duration.js";
import { atom, item, redirect, rss } from "./feed-server.js";

const START = Date.UTC(2026, 2, 2, 12);
const day = (n) => START + n * DAY;
const range = (length) => Array.from({ length }, (_, n) => n);
const tagged = (etag, body, headers = {}) => ({ body, headers: { etag, ...headers } });
const page = (status, title) => ({ status, body: `<!doctype html><html><title>${title}</title></html>` });
/** Two dozen words, of which no three in a row are another subject's. */
const text = (subject) =>
  range(12)
    .map((n) => `${subject} ${"abcdefghijkl"[n].repeat(3)}`)
    .join(" ");
const post = (name, more) => item(name, { body: text(name), ...more });
const posts = (names, more = {}) => names.map((name, n) => post(name, { date: day(-1 - n), ...more }));

// Steps. Anything that is no function is the answer to a poll, an hour after the last.
const after = (time, answer) => (s) => s.poll(answer, time);
const at = (path, answer) => (s) => s.server.set(path, answer);
const read = async (s) => s.mark("read", ...(await s.entries()).map(({ title }) => title));
const star = (title) => (s) => s.mark("starred", title);
const prune = (s) => s.prune();
/** Polls whenever the feed is due. */
const follow = (time, answerAt) => async (s) => {
  for (const end = +s.clock.now() + time; +s.clock.now() < end; ) {
    const due = +(await s.feed()).nextPollAt;
    await s.poll(answerAt(due), due - s.clock.now());
  }
};

const guids = (scheme, names) => rss(names.map((name) => post(name, { id: `${scheme}://example.org/${name}` })));
const episodes = (host, count) =>
  rss(
    range(count).map((n) => ({
      ...{ id: `${host}-${n}`, title: `Episode ${n}`, url: `https://${host}/${n}`, date: day(n - 300) },
      extra: `<enclosure url="https://${host}/${n}.mp3" type="audio/mpeg"/>`,
    })),
  );
const oneGuid = (names) => rss(names.map((name) => post(name, { id: "post" })));
const home = (names) => rss(names.map((title) => ({ title, url: "https://example.org/", date: day(-1) })));
const linked = (title, query) => ({ title, date: day(-1), url: `https://example.org/a?${query}` });
const undated = [post("A", { extra: "<pubDate>Mon, 02 Mar 2026 37:00:00 GMT</pubDate>" }), post("B")];
const frozen = (list) => (request) => (request.headers["if-none-match"] ? 304 : tagged('"x"', rss(list)));
const always = (etag, date, names) => ({
  ...tagged(etag, rss(names), { "last-modified": new Date(date).toUTCString() }),
  unconditional: true,
});
const today = (title, n) => rss([post(title, { id: "/today", url: "https://example.org/today", date: day(n) })]);
const verse = (n) => rss([{ title: "Verse", url: "https://example.org/verse", date: day(n), body: text(`verse${n}`) }]);
const notices = (from) =>
  rss(range(5).map((n) => item(`Notice ${from + 4 - n}`, { date: day(0), body: "Read the full notice on our site." })));
const nurse = (town) => post(town, { title: "Nurse", date: day(0) });
const bulletin = (n) =>
  rss([{ id: `b${n}`, title: "Bulletin", date: day(0), extra: `<enclosure url="https://example.org/${n}.mp3"/>` }]);
const revised = (body, n) => atom([post("A", { body, extra: `<updated>${new Date(day(n)).toISOString()}</updated>` })]);
const cyrillic = (before, titles) =>
  Buffer.from(
    `${before}<?xml version="1.0" encoding="windows-1251"?>${rss(titles.map(([id, title]) => ({ id, title })))}`,
    "latin1",
  );
const FIVE = ["A", "B", "C", "D", "E"];
const fresh = (n) => rss(FIVE.map((name) => post(name, { id: `${name}${n}`, date: START + n * HOUR })));
const sessions = (n) => rss(FIVE.map((name) => post(name, { id: null, url: `https://example.org/${name}?sid=${n}` })));
const stranger = rss(posts(["Poker", "Bingo"]), { title: "Casino" });
/** The latest `listed` posts of a blog that posts every `gap`. */
const blog = (gap, listed, time, skip = 0) =>
  range(listed).map((n) => {
    const number = Math.floor((time - START) / gap) - n - skip;
    return post(`P${number}`, { date: START + number * gap });
  });
const sinceStart = (gap, time) => expect.arrayContaining(range(Math.floor(time / gap)).map((n) => `P${n + 1}`));
const paged = (number, next) =>
  atom(blog(5.5 * HOUR, 10, day(7), 10 * number), {
    extra: next ? `<link rel="next" href="/page${number + 1}"/>` : "",
  });
const clockAt = (time, names) => (request) =>
  Date.parse(request.headers["if-modified-since"]) >= time
    ? 304
    : { body: rss(names), headers: { "last-modified": new Date(time).toUTCString() } };

/** A name, the first answer, the steps, and what holds after them. */
export const LIFE_CYCLES = [
  [
    "L1 guids switch between http and https",
    guids("http", ["A", "B"]),
    [read, star("A"), guids("https", ["C", "A", "B"]), guids("http", ["C", "A", "B"])],
    { all: ["C", "A", "B"], unread: ["C"], starred: ["A"] },
  ],
  [
    "L2 a move changes every guid, link and media URL",
    episodes("old.example", 200),
    [read, at("/new", episodes("new.example", 201)), redirect(301, "/new")],
    { path: "/new", all: { length: 201 }, unread: ["Episode 200"] },
  ],
  [
    "L2 a status feed repeats its title",
    rss([item("Down", { id: 1, date: day(-2) })]),
    [rss([item("Down", { id: 2, date: day(0) })])],
    { all: ["Down", "Down"] },
  ],
  [
    "L3 one guid on every item",
    oneGuid(["A", "B", "C", "A"]),
    [read, oneGuid(["D", "A", "B", "C"]), rss(["D", "A", "B", "C"].map((name) => post(name))), oneGuid(["C", "D"])],
    { all: ["D", "A", "B", "C"], unread: ["D"] },
  ],
  [
    "L4 no guids, and one link and date",
    home(["A", "B", "C"]),
    [read, home(["C", "A", "B"]), home(["D"])],
    { all: ["D", "A", "B", "C"], unread: ["D"] },
  ],
  [
    "L5 a link's token changes at each fetch",
    rss([linked("A", "id=1&utm_source=x&token=111")]),
    [
      read,
      rss([linked("A", "id=1&utm_source=y&token=222")]),
      rss([linked("A", "id=1&token=222"), linked("B", "id=2&token=333")]),
    ],
    { all: ["B", "A"], unread: ["B"], entries: [{}, { url: "https://example.org/a?id=1&token=222" }] },
  ],
  [
    "L6 an edit changes the guid",
    rss([item("tomatos", { date: day(-1), body: "Red." })]),
    [
      read,
      rss([item("tomatoes", { date: day(-1), body: "Red." })]),
      rss([item("peppers", { date: day(-1), body: "Green." })]),
    ],
    { all: ["peppers", "tomatoes"], unread: ["peppers"] },
  ],
  ...["id-A", null].map((id) => [
    `L7 the date changes at each fetch, with the guid ${id}`,
    rss([post("B", { date: day(-1) }), post("A", { id, date: day(-2) })]),
    [read, after(DAY, rss([post("B", { date: day(-1) }), post("A", { id, date: day(1) })]))],
    { all: ["B", "A"], unread: [] },
  ]),
  [
    "L8 missing or unreadable dates",
    rss(undated),
    [after(DAY, rss([...undated, post("C", { date: day(0.9) })]))],
    { all: ["C", "A", "B"], entries: [{}, { published: null }, { published: null }] },
  ],
  [
    "L9 future or backdated entries",
    rss([post("A", { date: day(365) }), post("B", { date: day(-0.1) })]),
    [after(DAY, rss([post("A", { date: day(365) }), post("D", { date: day(-365) }), post("C", { date: day(0.9) })]))],
    { unread: ["C", "D", "A", "B"] },
  ],
  [
    "L10 entries come back after a purge",
    tagged('"1"', rss(posts(["A", "B", "C"]))),
    [
      read,
      star("A"),
      prune,
      after(40 * DAY),
      rss([post("D"), ...posts(["A", "B", "C"])]),
      rss([post("D"), ...posts(["A", "B", "C"]).map((entry) => ({ ...entry, id: `new-${entry.id}` }))]),
    ],
    { all: ["D", "A"], unread: ["D"] },
  ],
  ...Object.entries({ empty: "", "cut-off": rss(["C", "A", "B"]).slice(0, -60) }).map(([kind, body]) => [
    `L11 a body that is ${kind} has the next one's ETag`,
    tagged('"v1"', rss(["A", "B"])),
    [read, tagged('"v2"', body), tagged('"v2"', rss(["C", "A", "B"]))],
    { sent: { "if-none-match": '"v1"' }, unread: ["C"] },
  ]),
  [
    "L12 an empty feed has the next one's ETag",
    tagged('"mon"', rss(["A"])),
    [tagged('"tue"', rss([])), tagged('"tue"', rss(["C", "B"]))],
    { all: ["C", "B", "A"] },
  ],
  [
    "L13 a 301 leads to a sign-in page",
    rss(["A"]),
    [at("/login", page(200, "Sign in")), redirect(301, "/login")],
    { title: "Garden Notes", all: ["A"], lastError: expect.stringContaining("page") },
  ],
  [
    "L13 and then the feed is back",
    rss(["A"]),
    [at("/login", page(200, "Sign in")), redirect(301, "/login"), rss(["B", "A"])],
    { all: ["B", "A"], lastError: null },
  ],
  ...[404, 500].map((status) => [
    `L14 hours of ${status}`,
    rss(["A"]),
    [follow(36 * HOUR, (time) => (time < START + 18 * HOUR ? status : rss(["B", "A"])))],
    { all: ["B", "A"], lastError: null },
  ]),
  [
    "L15 endless 304s",
    frozen(["A"]),
    [follow(5 * DAY, () => frozen(["B", "A"])), after(HOUR, frozen(["C", "B", "A"]))],
    { all: ["C", "B", "A"] },
  ],
  ...["Thu, 01 Jan 1970 00:00:00 GMT", "Fri, 01 Jan 2100 00:00:00 GMT", "0"].map((date) => [
    `L15 the date ${date} is not sent back`,
    { body: rss(["A"]), headers: { "last-modified": date } },
    [after(HOUR)],
    { sent: expect.not.objectContaining({ "if-modified-since": date }) },
  ]),
  ["L15 a 304 to an unconditional request", rss(["A"]), [304], { lastError: expect.stringContaining("304") }],
  [
    "L16 only one validator changes",
    always('"x"', day(-2), ["A"]),
    [always('"x"', day(-1), ["B", "A"]), always('"y"', day(-1), ["B", "A"]), after(HOUR)],
    { all: ["B", "A"], sent: { "if-none-match": '"y"', "if-modified-since": new Date(day(-1)).toUTCString() } },
  ],
  ...[200, 403, 503].map((status) => [
    `L17 a bot challenge sent as ${status}`,
    tagged('"1"', rss(["A"])),
    [page(status, "Just a moment..."), rss(["B", "A"])],
    { all: ["B", "A"], sent: { "if-none-match": '"1"' } },
  ]),
  [
    "L18 a rate limit is waited out",
    rss(["A"]),
    [{ status: 429, headers: { "retry-after": "7200" } }],
    { wait: 2 * HOUR },
  ],

  [
    "L19 a daily edition at one link",
    today("Monday", 0),
    [read, star("Monday"), after(DAY, today("Tuesday", 1)), after(DAY, today("Wednesday", 2))],
    { unread: ["Wednesday", "Tuesday"], starred: ["Monday"] },
  ],
  [
    "L19 after the first is pruned",
    today("Monday", 0),
    [read, prune, after(DAY, today("Tuesday", 1))],
    { unread: ["Tuesday"] },
  ],
  [
    "L20 a verse of the day, with one title",
    verse(0),
    [read, after(DAY, verse(1)), after(DAY, verse(2))],
    { all: { length: 3 }, unread: { length: 2 } },
  ],
  [
    "L21 a blog is installed anew",
    rss([post("Old", { id: "?p=1", date: day(-400) }), post("Two", { date: day(-300) })]),
    [read, star("Old"), rss([post("Hello", { id: "?p=1", date: day(0) })])],
    { all: ["Hello", "Two", "Old"], unread: ["Hello"], starred: ["Old"] },
  ],
  [
    "L22 notices share their date and text",
    notices(1),
    [read, ...range(7).map((n) => notices(n + 2))],
    { all: { length: 12 }, unread: { length: 7 } },
  ],
  [
    "L23 one job leaves as its namesake arrives",
    rss([nurse("Leeds"), post("Cook")]),
    [read, rss([nurse("Bristol"), post("Cook")])],
    { all: { length: 3 }, unread: ["Nurse"] },
  ],
  ["L24 bulletins differ only in their audio", bulletin(1), [read, bulletin(2), bulletin(3)], { all: { length: 3 } }],
  [
    "L25 an essay is once served without its text",
    rss([post("Essay")]),
    [rss([post("Essay", { body: null })]), rss([post("Next")])],
    { entries: [{}, { html: text("Essay") }] },
  ],
  [
    "L26 a hacked site serves spam",
    rss(posts(["A", "B"])),
    [read, star("A"), rss(posts(["Poker", "Bingo"]).map((spam, n) => ({ ...spam, id: ["id-A", "id-B"][n] })))],
    { starred: ["A"], entries: [{ html: text("A"), versions: ["A", "Poker"] }, { versions: ["B", "Bingo"] }] },
  ],
  [
    "L27 a stale cache serves the text before a correction",
    revised(`${text("A")} 1871`, -2),
    [revised(`${text("A")} 1817`, -1), revised(`${text("A")} 1871`, -2)],
    { entries: [{ html: `${text("A")} 1817` }] },
  ],
  [
    "L28 a PHP warning comes before the encoding's name",
    cyrillic("", [[1, "\xc4\xe0"]]),
    [
      cyrillic("<br /><b>Warning</b>: headers already sent\n", [
        [2, "\xcd\xe5\xf2"],
        [1, "\xc4\xe0"],
      ]),
    ],
    { all: ["Нет", "Да"] },
  ],
  [
    "L29 a move brings a namesake of the same date",
    rss([post("one", { title: "Weekly", date: day(0) }), ...posts(FIVE)]),
    [at("/new", rss([post("two", { title: "Weekly", date: day(0) }), ...posts(FIVE)])), redirect(301, "/new")],
    { path: "/new", all: ["Weekly", "Weekly", ...FIVE] },
  ],

  [
    "L30 new guids and dates at every fetch",
    fresh(0),
    [read, ...range(30).map((n) => fresh(n + 1))],
    { all: { length: 5 }, unread: [], wait: expect.toSatisfy((wait) => wait > 45 * MINUTE) },
  ],
  [
    "L31 a new engine changes every guid and shifts every date",
    rss(posts(FIVE)),
    [read, rss(posts(FIVE).map((entry) => ({ ...entry, id: `new-${entry.id}`, date: entry.date + 5.5 * HOUR })))],
    { all: FIVE, unread: [] },
  ],
  [
    "L32 no guids or dates, and a session in each link",
    sessions(0),
    [read, sessions(1), sessions(2)],
    { all: FIVE, unread: [] },
  ],

  [
    "L33 one 301 to the site's main feed",
    rss(posts(["S1", "S2", "S3"])),
    [at("/main", rss(posts(["S1", "A1", "T1"]))), redirect(301, "/main"), rss(posts(["S1", "S2", "S3"]))],
    {},
  ],
  [
    "L35 one 301 to an empty feed of that title",
    rss(["A"]),
    [at("/empty", rss([])), redirect(301, "/empty"), rss(["B", "A"])],
    { all: ["B", "A"] },
  ],
  [
    "L36 one 302 to a stranger's feed",
    rss(["A"]),
    [at("/casino", stranger), redirect(302, "/casino")],
    { all: ["A"], title: "Garden Notes", lastError: expect.stringContaining("different feed") },
  ],
  [
    "L37 after weeks, another title and no entry in common",
    rss(blog(DAY, 5, START)),
    [follow(14 * DAY, (time) => rss(blog(DAY, 5, time))), stranger],
    { status: "held", notices: ["different-feed"], all: expect.not.arrayContaining(["Poker"]) },
  ],

  [
    "L38 a hub that never pushes",
    rss(blog(HOUR, 10, START)),
    [(s) => s.grantLease(30 * DAY), follow(14 * DAY, (time) => rss(blog(HOUR, 10, time)))],
    { all: sinceStart(HOUR, 14 * DAY) },
  ],
  [
    "L39 a server answers 304 for ever",
    frozen(blog(DAY / 2, 5, START)),
    [follow(10 * DAY, (time) => frozen(blog(DAY / 2, 5, time)))],
    { all: sinceStart(DAY / 2, 10 * DAY) },
  ],
  [
    "L40 the server's clock was 20 hours ahead",
    clockAt(START + 20 * HOUR, ["A"]),
    [after(HOUR, clockAt(START + HOUR / 2, ["B", "A"]))],
    { all: ["B", "A"] },
  ],
  [
    "L41 a week off, with older pages",
    atom(blog(5.5 * HOUR, 10, START)),
    [read, ...[1, 2, 3].map((n) => at(`/page${n}`, paged(n, n < 3))), after(7 * DAY, paged(0, true))],
    { unread: range(30).map((n) => `P${30 - n}`), gaps: [] },
  ],
  [
    "L41 a week off, without them",
    atom(blog(5.5 * HOUR, 10, START)),
    [after(7 * DAY, paged(0, false))],
    { gaps: [[START, START + 21 * 5.5 * HOUR]] },
  ],
];

/** Takes a story through the steps. Unless `outcome` says otherwise, the feed ends where it began, with no notice. */
export async function expectOutcome(s, steps, outcome) {
  for (const step of steps) await (typeof step === "function" ? step(s) : s.poll(step));
  const [feed, entries] = [await s.feed(), await s.entries()];
  const titles = (has) => entries.filter(has).map(({ title }) => title);
  expect({
    ...{ status: feed.status, title: feed.title, lastError: feed.lastError, path: new URL(feed.url).pathname },
    ...{
      entries,
      all: titles(() => true),
      unread: titles(({ read }) => !read),
      starred: titles(({ starred }) => starred),
    },
    ...{ notices: await s.notices(), sent: s.sent(), wait: feed.nextPollAt - s.clock.now() },
    gaps: feed.gaps.map(({ from, to }) => [+from, +to]),
  }).toMatchObject({ status: "active", path: "/feed", notices: [], ...outcome });
}
