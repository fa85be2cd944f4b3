// Databases and a full export that earlier releases wrote. In each, the owner has followed nine feeds for a day: two
// have moved and merged, one is gone, one held, one paused, one failing, one pushed, and one removed but for a star.
// `shown-N.jsonl` has what that release showed of it, and what the publishers' server answered last.
import { readFileSync } from "node:fs";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { DAY } from "../../src/duration.js";
import { MIGRATIONS } from "../../src/store/migrate.js";
import { feedServer } from "../support/feed-server.js";
import { sign } from "../support/hub.js";
import { blankDatabase, engine, testClock, testReader, titles } from "../support/reader.js";
import { withStore } from "../support/rows.js";

async function released(schema) {
  const site = await feedServer();
  const fixture = (name) =>
    readFileSync(new URL(`../fixtures/released/${name}`, import.meta.url), "utf8").replaceAll(
      "127.0.0.1:PORT",
      new URL(site.origin).host,
    );
  const lines = fixture(`shown-${schema}.jsonl`).trim().split("\n");
  const shown = Object.assign({}, ...lines.map((line) => JSON.parse(line)));
  for (const [path, answer] of Object.entries(shown.routes)) site.set(path, answer);
  site.set("/hub", 202);
  return { site, fixture, shown };
}

/** The search index stays empty, as a migration builds it anew. */
async function fill({ db }, dump) {
  await db.deleteFrom("users").execute();
  for (const statement of dump.split(/(?<=\);)\n(?=insert)/)) await sql.raw(statement).execute(db);
  if (engine === "sqlite") return;
  for (const table of "users tokens subscriptions entries notices history queries publications posts".split(" "))
    await sql`select setval(pg_get_serial_sequence(${table}, 'id'), 100)`.execute(db);
}

async function upgraded(schema) {
  const [given, database] = [await released(schema), await blankDatabase()];
  const later = MIGRATIONS.splice(schema);
  await withStore(database, (store) =>
    store.write([], (session) => fill(session, given.fixture(`schema-${schema}.sql`))),
  ).finally(() => MIGRATIONS.push(...later));
  return { ...given, ...(await testReader({ database, publicUrl: "https://reader.example" })) };
}

async function imported() {
  const [given, test] = [await released(2), await testReader({ clock: testClock() })];
  const result = await test.reader.transfer.importFile(Buffer.from(given.fixture("export-1.jsonl")));
  expect(result).toMatchObject({ kind: "godwit", skipped: [] });
  return { ...given, ...test };
}

const asJson = (value) => JSON.parse(JSON.stringify(value));
const allEntries = async (reader) => reader.fullEntries((await reader.entryIds()).items);

describe.each([
  ["a database of schema 1", () => upgraded(1)],
  ["a database of schema 2", () => upgraded(2)],
  ["a full export of format 1", imported],
])("%s", (_, open) => {
  test("shows all that its release showed, and polling goes on with nothing doubled", async () => {
    const { reader, site, shown, clock } = await open();
    const publications = [];
    for (const publication of await reader.publications.list())
      publications.push({ ...publication, posts: (await reader.publications.posts(publication.name)).items });
    const { feeds, notices, history, stats } = shown;
    // Links are now shown without tracking, and the total now counts removed feeds too.
    const entries = shown.entries.map((entry) => ({ ...entry, url: entry.url?.replace(/\?utm_.*/, "") ?? null }));
    const { feeds: traffic } = await reader.stats();
    const sum = (field) => traffic.reduce((total, feed) => total + feed[field], 0);
    expect(
      asJson({
        feeds: await reader.feeds(),
        entries: await allEntries(reader),
        notices: await reader.notices(),
        history: await reader.history(site.url("/new")),
        stats: { requests: sum("requests"), bytes: sum("bytes") },
        publications,
      }),
    ).toMatchObject({ feeds, entries, notices, history, stats, publications: shown.publications });
    expect(await titles(reader, { query: "earthworms" })).toEqual(["starred"]);
    expect(await titles(reader, { query: "堆肥 cafe" })).toEqual(["newest"]);
    // `folder:World` has come to mean News/World as well, which this rule never did.
    expect(await reader.queries.list()).toMatchObject([
      { name: "Worms", query: "earthworms", action: "starred" },
      { name: "folder:/World sport", query: "folder:/World sport", action: "read" },
      { name: "Mulch", query: `feed:${(await reader.feed(site.url("/pushed"))).id} -mulch`, action: null },
    ]);

    // Each document differs from the stored one, so every item is matched again.
    const serve = (path, item = "") =>
      site.set(path, `${shown.routes[path].body.replace("<item>", `${item}<item>`)}\n`);
    const news = (title) => `<item><guid>urn:${title.length}</guid><title>${title}</title></item>`;
    for (const path of ["/new", "/plain"]) serve(path, news("sport"));
    serve("/pushed");
    clock.advance(DAY);
    await reader.refresh({ all: true });
    const after = asJson(await allEntries(reader));
    expect(after.slice(2)).toMatchObject(entries.map((entry) => ({ ...entry, edited: null })));
    const sport = async (path) => (await reader.entries({ feed: site.url(path), query: "sport" })).items;
    expect([await sport("/new"), await sport("/plain")]).toMatchObject([[{ read: false }], [{ read: true }]]);
    const asked = site.requests.filter(({ method }) => method === "GET");
    expect(new Set(asked.map(({ path }) => path))).toEqual(new Set(["/new", "/plain", "/pushed", "/failing"]));
    expect(asked.find(({ path }) => path === "/new").headers.authorization).toBe(`Basic ${btoa("ann:secret")}`);

    await reader.answer((await reader.notices()).find(({ question }) => question).id, "new");
    await reader.subscribe(site.url("/removed"));
    await reader.refresh({ all: true });
    expect((await titles(reader)).sort()).toEqual([...after.map(({ title }) => title), "after the sale"].sort());
  });
});

test.each([1, 2])("schema %s: passwords, push, old ids and undoing still work", async (schema) => {
  const { reader, site, shown } = await upgraded(schema);
  expect(await reader.accounts.byPassword("ann", "a long password")).toMatchObject({ name: "ann" });
  expect(await reader.accounts.byAppPassword(shown.appPassword)).toBeTruthy();
  const ann = await reader.as("ann");
  expect([await titles(ann), await ann.queries.list()]).toMatchObject([["leeks"], [{ query: "folder:World sport" }]]);
  expect(await reader.feed(1)).toMatchObject({ url: site.url("/new"), login: "ann" });
  // The first release chose that number itself.
  expect(await reader.undoMarkAllRead(schema === 1 ? 64819673496832 : 77)).toBe(1);

  const body = Buffer.from(shown.routes["/pushed"].body.replaceAll("leeks", "beans"));
  await reader.push.receive(shown.push.token, { body, signature: sign(shown.push.secret, body) });
  expect(await titles(reader, { feed: site.url("/pushed") })).toEqual(["beans", "leeks"]);
});
