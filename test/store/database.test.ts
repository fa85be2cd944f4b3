import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import { sql } from "kysely";
import { describe, expect, test } from "vitest";
import { openStore } from "../../src/store/open.js";
import { feedServer, item, rss } from "../support/feed-server.js";
import { blankDatabase, engine, scratchFolder, testReader, titles } from "../support/reader.js";

test("a database from a newer release is refused untouched", async () => {
  const database = await blankDatabase();
  const store = await openStore(database);
  await store.write([], ({ db }) => sql`insert into godwit_migrations values (999)`.execute(db));
  await store.close();
  const bytes = () => engine === "sqlite" && readFileSync(database).toString("base64");
  const before = bytes();
  await expect(openStore(database)).rejects.toMatchObject({ code: "database-too-new" });
  expect(bytes()).toBe(before);
});

test("several that open a new database at once migrate it once", async () => {
  const database = await blankDatabase();
  const stores = await Promise.all([1, 2, 3, 4].map(() => openStore(database)));
  expect(await stores[0].db.selectFrom("users").select("name").execute()).toEqual([{ name: "owner" }]);
  await Promise.all(stores.map((store) => store.close()));
});

test("a transaction that fails leaves nothing, and the next one works", async () => {
  const store = await openStore(await blankDatabase());
  const insert = ({ db }, name) => db.insertInto("settings").values({ name, value: "" }).execute();
  await expect(
    store.write([1], (session) => insert(session, "a").then(() => Promise.reject(new Error("no")))),
  ).rejects.toThrow("no");
  await store.write([1], (session) => insert(session, "b"));
  expect(await store.db.selectFrom("settings").select("name").execute()).toEqual([{ name: "b" }]);
  await store.close();
});

describe("readers that share a database", () => {
  async function three() {
    const server = await feedServer();
    const first = await testReader();
    const readers = [first.reader, (await testReader(first)).reader, (await testReader(first)).reader];
    await first.reader.addSubscriptions(
      Array.from({ length: 300 }, (_, n) => ({ url: server.set(`/${n}`, rss([`post-${n}`])) })),
    );
    return { server, readers };
  }

  test("fetch each due feed once", async () => {
    const { server, readers } = await three();
    await Promise.all(readers.map((reader) => reader.refresh()));
    expect([server.requests.length, (await titles(readers[0])).length]).toEqual([300, 300]);
  });

  test("store each entry once when all of them poll everything", async () => {
    const { readers } = await three();
    const results = await Promise.all(readers.map((reader) => reader.refresh({ all: true })));
    expect([results.reduce((sum, { added }) => sum + added, 0), (await titles(readers[0])).length]).toEqual([300, 300]);
  });

  test("do not let a poll under way undo a pause", async () => {
    const server = await feedServer();
    const { reader } = await testReader();
    const { id } = await reader.subscribe(server.set("/", rss(["A"])));
    server.set("/", () => reader.pause(id).then(() => rss(["B"])));
    await reader.refresh({ all: true });
    expect(await reader.feed(id)).toMatchObject({ status: "paused", nextPollAt: null });
  });
});

describe.runIf(engine === "sqlite")("a SQLite file", () => {
  test("is readable by its owner alone, with its side files", async () => {
    const database = join(scratchFolder(), "new", "godwit.db");
    await testReader({ database });
    for (const suffix of ["", "-wal", "-shm"]) expect(statSync(database + suffix).mode & 0o077).toBe(0);
  });

  test("gives the room of a removed feed back to the disk", async () => {
    const server = await feedServer();
    const long = Array.from({ length: 200 }, (_, n) => item(`e${n}`, { body: "word ".repeat(900) }));
    const { reader, database } = await testReader();
    const { id } = await reader.subscribe(server.set("/", rss(long)));
    await reader.close();
    const full = statSync(database).size;
    const again = (await testReader({ database })).reader;
    await again.remove(id);
    await again.close();
    expect(full - statSync(database).size).toBeGreaterThan(800_000);
  });

  test("that is damaged fails a read with the database's code", async () => {
    const [{ reader, database }, server] = await Promise.all([testReader(), feedServer()]);
    await reader.subscribe(server.set("/", rss(["A"])));
    await reader.close();
    const file = new Database(database);
    const size = file.pragma("page_size", { simple: true });
    const page = file.prepare("select rootpage from sqlite_schema where name = 'entries'").pluck().get();
    file.close();
    writeFileSync(database, readFileSync(database).fill(0xff, (page - 1) * size, page * size));
    const again = (await testReader({ database })).reader;
    await expect(again.entries()).rejects.toMatchObject({ code: "database-unavailable" });
  });

  test.each([
    ["text", (path) => writeFileSync(path, "Some notes. ".repeat(100)), "database-unavailable"],
    [
      "another program's database",
      (path) => new Database(path).exec("create table rss_item (guid)").close(),
      "database-foreign",
    ],
  ])("that holds %s is refused untouched", async (_, make, code) => {
    const path = join(scratchFolder(), "other.db");
    make(path);
    const before = readFileSync(path);
    await expect(openStore(path)).rejects.toMatchObject({ code, message: expect.stringContaining(path) });
    expect(readFileSync(path).equals(before)).toBe(true);
  });
});
