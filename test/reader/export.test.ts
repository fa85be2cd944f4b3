import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY } from "../../src/duration.js";
import { feedServer, rss } from "../support/feed-server.js";
import { furnishedReader } from "../support/furnished.js";
import { scratchFolder, testReader, titles } from "../support/reader.js";
import { allRows } from "../support/rows.js";

async function exportOf(reader) {
  const pieces = [];
  for await (const piece of await reader.transfer.exportAll()) pieces.push(piece);
  return Buffer.concat(pieces);
}

const linesOf = (file) => gunzipSync(file).toString().trimEnd().split("\n");
const edited = (file, change) =>
  Buffer.from(
    linesOf(file)
      .map((line) => JSON.stringify(change(JSON.parse(line))))
      .join("\n"),
  );

/** A user's rows, with each id replaced by what it stands for. */
async function contentOf(database, userId) {
  const rows = await allRows(database);
  const subscriptions = rows.subscriptions.filter((row) => row.userId === userId && row.role !== "merged");
  const own = (table) => rows[table].filter((row) => subscriptions.some(({ id }) => id === row.subscriptionId));
  const entries = [...own("entries"), ...own("tombstones")];
  const publications = rows.publications.filter((row) => row.userId === userId);
  const plain = (list) =>
    list.map(({ id, userId, publicationId, subscriptionId, entryId, noticeId, story, ...row }) => ({
      ...row,
      feed: subscriptions.findIndex(({ id }) => id === subscriptionId),
      entry: entries.findIndex(({ id }) => id === entryId),
      notice: noticeId === null ? null : rows.notices.find(({ id }) => id === noticeId)?.message,
    }));
  const unordered = (list) => new Set(plain(list).map((row) => JSON.stringify(row)));
  return {
    // A restored feed is polled at once, and asks for a whole document.
    subscriptions: plain(subscriptions).map(({ pollState, nextPollAt, revision, private: _, ...row }) => {
      const { http, schedule, imported, ...kept } = JSON.parse(pollState);
      return { ...row, ...kept, ...http, ...schedule, cache: null, cutShortBy: null, reason: null };
    }),
    entries: plain(own("entries")),
    tombstones: plain(own("tombstones")),
    bodies: plain(rows.bodies.filter(({ entryId }) => entries.some(({ id }) => id === entryId))),
    versions: plain(rows.versions.filter(({ entryId }) => entries.some(({ id }) => id === entryId))),
    entryTags: plain(rows.entryTags.filter((row) => row.userId === userId)),
    // The right to reach a private address is settled afresh.
    destinations: plain(rows.destinations.filter((row) => row.userId === userId)).map(({ private: _, ...row }) => row),
    ...Object.fromEntries(
      ["entryKeys", "history", "traffic", "notices"].map((table) => [table, unordered(own(table))]),
    ),
    queries: plain(rows.queries.filter((row) => row.userId === userId)),
    publications: plain(publications),
    posts: plain(rows.posts.filter(({ publicationId }) => publications.some(({ id }) => id === publicationId))),
  };
}

test("an export imports without loss, where other ids are in use, and polling goes on from there", async () => {
  const from = await furnishedReader();
  const to = await testReader({ clock: from.clock });
  await to.reader.subscribe((await feedServer()).set("/other", rss(["a", "b"])));
  const reader = await to.reader.as((await to.reader.accounts.addUser("ann", { allowPrivate: true })).id);
  const result = await reader.transfer.importFile(await exportOf(from.reader));
  expect(result).toMatchObject({ kind: "godwit", skipped: [], entries: { added: await from.reader.countEntries() } });

  const expected = await contentOf(from.database, 1);
  for (const [table, rows] of Object.entries(expected)) expect([...rows], table).not.toEqual([]);
  expect(await contentOf(to.database, reader.userId)).toEqual(expected);
  for (const query of ["earthworms", "堆肥", "gone", "text"]) {
    expect(await titles(reader, { query })).toEqual(await titles(from.reader, { query }));
  }
  for (const file of ["notes.atom", "stars.json"]) {
    const served = async (one) => (await one.publications.respond(file, new Request("http://localhost/"))).text();
    expect(await served(reader)).toBe(await served(from.reader));
  }
  from.site.requests.length = 0;
  await reader.refresh();
  expect(from.site.requests.find(({ path }) => path === "/new").headers.authorization).toBe(
    `Basic ${btoa("ann:secret")}`,
  );
  expect(await titles(reader)).toEqual(await titles(from.reader));
});

test("a header that is named like a column of the database is exported too", async () => {
  const [from, to] = [await testReader(), await testReader()];
  await from.reader.addSubscriptions([{ url: "https://example.org/feed" }]);
  await from.reader.edit(1, { headers: { revision: "7", private: "yes" } });
  const file = join(scratchFolder(), "export.gz");
  await from.reader.transfer.exportTo(file);
  await to.reader.transfer.importFile(file);
  expect((await to.reader.feed(1)).headers).toEqual(["private", "revision"]);
});

test("every table is exported, or is known to hold nothing that a user takes along", async () => {
  const { database } = await testReader();
  const ofTheServer = [
    "users",
    "tokens",
    "settings",
    "hostPauses",
    "icons",
    "pushes",
    "entryAliases",
    "entryChanges",
    "jobs",
    "identities",
    "addressChecks",
    "deliveries",
    "tlsSessions",
    "godwit_migrations",
  ];
  const exported = Object.keys(await contentOf(database, 1));
  expect(Object.keys(await allRows(database)).sort()).toEqual([...ofTheServer, ...exported].sort());
});

test.each(["its own", "another"])("importing an export again, in %s database, changes nothing", async (where) => {
  const from = await furnishedReader();
  const file = await exportOf(from.reader);
  const { reader, database, clock } = where === "another" ? await testReader({ clock: from.clock }) : from;
  if (where === "another") await reader.transfer.importFile(file);
  clock.advance(DAY);
  const { items } = await reader.entryIds();
  await reader.mark("unread", items);
  await reader.mark("unstarred", items);
  await reader.publications.delete("notes");
  const before = await allRows(database);
  expect(await reader.transfer.importFile(file)).toMatchObject({
    added: [],
    skipped: [],
    entries: { added: 0, marked: 0 },
  });
  expect(await allRows(database)).toEqual(before);
});

test("an export brings back a feed that was removed since, and marks made later than those here", async () => {
  const from = await furnishedReader();
  const { reader } = await testReader({ clock: from.clock });
  await reader.transfer.importFile(await exportOf(from.reader));
  await reader.remove(from.site.url("/new"));
  from.clock.advance(DAY);
  await from.reader.markAllRead();
  await reader.transfer.importFile(await exportOf(from.reader));
  expect((await titles(reader, { unread: false })).sort()).toEqual((await titles(from.reader)).sort());
  expect(await reader.feed(from.site.url("/new"))).toMatchObject({ title: "Mine", status: "active", unread: 0 });
});

test("other devices are told of the stars, places and unread marks that an import brings, but not of reading", async () => {
  const from = await testReader();
  const to = await testReader({ clock: from.clock });
  await from.reader.subscribe((await feedServer()).set("/feed", rss(["starred", "played", "unread", "read", "same"])));
  const ids = Object.fromEntries((await from.reader.entries()).items.map(({ title, id }) => [title, id]));
  await from.reader.mark("read", [ids.unread]);
  await to.reader.transfer.importFile(await exportOf(from.reader));
  const { cursor } = await to.reader.changedEntries();

  from.clock.advance(DAY);
  for (const mark of ["starred", "unread", "read"]) await from.reader.mark(mark, [ids[mark]]);
  await from.reader.setPosition(ids.played, 60);
  await to.reader.transfer.importFile(await exportOf(from.reader));
  const { items } = await to.reader.changedEntries({ after: cursor });
  expect(items.map(({ title }) => title).sort()).toEqual(["played", "starred", "unread"]);
});

test("an export grants no private address, and takes no name or row of another user", async () => {
  const { reader: owner, database, site } = await furnishedReader();
  const file = edited(await exportOf(owner), (line) => ({ ...line, private: 1, userId: 1, mergedInto: 1 }));
  const ann = await owner.as((await owner.accounts.addUser("ann")).id);
  const before = await allRows(database);
  const { skipped, added } = await ann.transfer.importFile(file);
  expect(skipped).toContainEqual({ title: "notes", reason: expect.stringMatching(/name/) });
  expect(skipped).toContainEqual({ title: "Mine", reason: expect.stringMatching(/private/) });
  expect(await titles(ann)).toEqual(await titles(owner));
  const after = await allRows(database);
  for (const table of Object.keys(before)) expect(after[table], table).toEqual(expect.arrayContaining(before[table]));
  expect(after.posts).toEqual(before.posts);

  // A refresh also polls other users' subscriptions to the same address.
  for (const { id } of await owner.feeds()) await owner.pause(id);
  site.requests.length = 0;
  for (const id of added) await ann.resume(id);
  await ann.refresh({ all: true });
  expect(site.requests).toEqual([]);
});

test("an export holds nothing of another user", async () => {
  const { reader } = await furnishedReader();
  const ann = await reader.as((await reader.accounts.addUser("ann")).id);
  expect(linesOf(await exportOf(ann)).slice(1)).toEqual(['{"type":"end","records":0}']);
});

test("a newer, cut-off or damaged export is refused whole", async () => {
  const file = await exportOf((await furnishedReader()).reader);
  const { reader, database } = await testReader();
  const before = await allRows(database);
  const lines = linesOf(file);
  const refused = (bytes, code, message) =>
    expect(reader.transfer.importFile(bytes)).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  const having = (change) => edited(file, (line) => ({ ...line, ...change }));
  await refused(having({ version: 99 }), "export-too-new", /newer release/);
  await refused(file.subarray(0, -5), "damaged-file", /cut off/);
  await refused(Buffer.from(lines.slice(0, -1).join("\n")), "damaged-file", /cut off/);
  await refused(Buffer.from(lines.join("\n").slice(0, 3000)), "damaged-file", /cut off/);
  await refused(Buffer.from(lines.toSpliced(2, 1).join("\n")), "damaged-file", /removed/);
  await refused(
    having({ pollState: { http: {}, schedule: { posts: 5 } } }),
    "damaged-file",
    /line 2, at “pollState.schedule.posts”/,
  );
  await refused(having({ details: '{"enclosures":1}' }), "damaged-file", /details/);
  for (const change of [{ name: "../notes" }, { name: "Notes" }, { permanentId: "none" }, { details: "{}" }]) {
    const publishing = edited(file, (line) => (line.type === "publication" ? { ...line, ...change } : line));
    await refused(publishing, "damaged-file", Object.keys(change)[0]);
  }
  expect(await allRows(database)).toEqual(before);
});

test("a compressed file is refused wherever it is cut off, whatever its size", async () => {
  const { reader } = await testReader();
  for (const size of [100, 20_000, 100_000, 300_000, 2_000_000]) {
    const file = gzipSync("a line\n".repeat(size / 7));
    for (const end of [-1, -5, -9, file.length >> 1]) {
      await expect(reader.transfer.importFile(file.subarray(0, end))).rejects.toMatchObject({ code: "damaged-file" });
    }
  }
});

test("the file is private, and replaces another only when asked", async () => {
  const { reader } = await testReader();
  const folder = scratchFolder();
  const path = join(folder, "export.jsonl.gz");
  await reader.transfer.exportTo(path);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  await reader.addSubscriptions([{ url: "https://example.org/feed" }]);
  await expect(reader.transfer.exportTo(path)).rejects.toMatchObject({ code: "conflict" });
  expect(linesOf(readFileSync(path))).toHaveLength(2);
  await reader.transfer.exportTo(path, { overwrite: true });
  expect([linesOf(readFileSync(path)).length, readdirSync(folder)]).toEqual([4, ["export.jsonl.gz"]]);
});

test("whatever a post or another reader's entry is stored with, the export imports again", async () => {
  const { reader } = await testReader();
  await reader.publications.create({ name: "log", title: "Log", authority: "example.org" });
  const text = fc
    .tuple(fc.string({ unit: "binary", maxLength: 4 }), fc.nat(600))
    .map(([part, times]) => part.repeat(times));
  const post = fc.record({ title: text, url: text.map((path) => `https://example.org/${path}`), html: text });
  for (const given of fc.sample(post, { seed: 4, numRuns: 60 }))
    await reader.publications.post("log", given).catch((error) => expect(error.code).toMatch(/^invalid-/));
  const items = ["Infinity", "1e400", -1, "x"].map((length, id) => ({
    id: `${id}`,
    title: `${length}`,
    categories: ["user/-/state/com.google/starred"],
    origin: { streamId: "feed/https://feeds.test/", title: "Feed" },
    enclosure: [{ href: "https://feeds.test/1.mp3", length }],
  }));
  await reader.transfer.importFile(Buffer.from(JSON.stringify({ items })));
  const file = await exportOf(reader);
  const { reader: other } = await testReader();
  expect((await other.transfer.importFile(file)).entries.added).toBe(items.length);
  expect(linesOf(await exportOf(other))).toHaveLength(linesOf(file).length);
  expect(linesOf(file).join()).not.toContain("lease");
});

test("a restore sends nothing, and its rules never send to another destination of the same name", async () => {
  const from = await furnishedReader();
  await from.reader.destinations.edit("Hook", { onStar: true });
  const file = await exportOf(from.reader);
  const [{ reader: fresh }, { reader: other }] = [await testReader(), await testReader()];
  await other.destinations.add({ name: "Hook", url: from.site.set("/elsewhere", 204), onStar: true });
  from.site.requests.length = 0;
  await fresh.transfer.importFile(file);
  expect(await other.transfer.importFile(file)).toMatchObject({
    skipped: [{ title: "Hook" }],
    notes: [{ title: "Worms" }],
  });
  expect(await other.queries.list()).toMatchObject([{ action: "starred", tag: "Worms", send: null }]);
  for (const reader of [fresh, other]) {
    await reader.refresh();
    expect(await reader.destinations.deliveries()).toEqual([]);
  }
  expect(from.site.requests.filter(({ path }) => path === "/hook" || path === "/elsewhere")).toEqual([]);
});
