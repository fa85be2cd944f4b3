import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { rss } from "../support/feed-server.js";
import { furnishedReader } from "../support/furnished.js";
import { engine, scratchDatabase, scratchFolder, testReader, titles } from "../support/reader.js";
import { allRows, withStore } from "../support/rows.js";

describe.runIf(engine === "sqlite")("backup", () => {
  test("is a private copy of all that is committed, also during a write", async () => {
    const { reader, database } = await furnishedReader();
    const folder = scratchFolder();
    const path = join(folder, "it's a backup.db");
    const before = await allRows(database);
    await withStore(database, (store) =>
      store.write([], async ({ db }) => {
        await db.deleteFrom("bodies").execute();
        await reader.transfer.backup(path);
      }),
    );
    expect([statSync(path).mode & 0o777, readdirSync(folder)]).toEqual([0o600, ["it's a backup.db"]]);
    expect(await allRows(path)).toEqual(before);
    expect(before.versions.map(({ title }) => title)).toEqual(["first", "first, corrected"]);
    expect(await titles((await testReader({ database: path })).reader, { query: "earthworms" })).toEqual(["starred"]);
  });

  test("overwrites only when asked, never a database in use, and is the owner's", async () => {
    const { reader, database } = await testReader();
    const path = join(scratchFolder(), "backup.db");
    writeFileSync(path, "precious");
    const overwrite = true;
    await expect(reader.transfer.backup(path)).rejects.toThrow(/exists already/);
    for (const own of [database, `${database}-wal`]) {
      await expect(reader.transfer.backup(own, { overwrite })).rejects.toThrow(/the database itself/);
    }
    await expect(reader.transfer.backup((await testReader()).database, { overwrite })).rejects.toThrow(/log/);
    const ann = await reader.as((await reader.accounts.addUser("ann")).id);
    await expect(ann.transfer.backup(path, { overwrite })).rejects.toMatchObject({ code: "forbidden" });
    await reader.transfer.backup(path, { overwrite });
    expect((await allRows(path)).users).toHaveLength(2);
  });
});

describe.runIf(engine === "postgres")("copying to PostgreSQL", () => {
  const onSqlite = () => furnishedReader({ database: join(scratchFolder(), "godwit.db") });

  test("keeps every row of every table, searches alike, and never uses an id again", async () => {
    const { reader, database, site, clock } = await onSqlite();
    await reader.accounts.addUser("ann");
    await reader.accounts.addAppPassword("Phone");
    await withStore(database, (store) =>
      store.write([], async ({ db }) => {
        await db.insertInto("settings").values({ name: "a", value: '"\\' }).execute();
        await db.insertInto("identities").values({ userId: 1, issuer: "i", subject: "s", createdAt: 1 }).execute();
        await db.insertInto("addressChecks").values({ subscriptionId: 1, urlHash: "h", result: "{}" }).execute();
        await db.insertInto("tlsSessions").values({ host: "example.org", data: "keys", verifiedAt: 1 }).execute();
        await db.insertInto("hostPauses").values({ host: "example.org", until: 1 }).execute();
        await db.insertInto("icons").values({ subscriptionId: 1, fetchedAt: 1 }).execute();
        await db.insertInto("pushes").values({ token: "t", subscriptionId: 1, renewAt: 1, details: "{}" }).execute();
      }),
    );
    const url = site.set("/brief", rss(["brief"]));
    const newest = async (one) => [(await one.subscribe(url)).id, ...(await one.entryIds({ feed: url })).items];
    const used = await newest(reader);
    await reader.remove(url);

    const target = await scratchDatabase();
    const counts = await reader.transfer.copyTo(target);
    const rows = await allRows(database);
    // A new table fails here until this test gives it a row.
    for (const [table, held] of Object.entries(rows)) expect(held, table).not.toEqual([]);
    expect(await allRows(target)).toEqual({ ...rows, tlsSessions: [] });
    expect(counts).toMatchObject({ users: 2, entries: rows.entries.length });
    const copy = (await testReader({ database: target, clock })).reader;
    for (const query of ["earthworms", "堆肥", "cafe", "gone", '"text of"', "author:ann"]) {
      expect(await copy.search(query)).toEqual(await reader.search(query));
    }
    expect(await newest(copy)).toEqual(used.map((id) => id + 1));
    expect((await copy.accounts.addUser("bo")).id).toBe(3);
  });

  test("leaves the target empty when interrupted, and refuses one that has data", async () => {
    const { reader } = await onSqlite();
    const { reader: other, database: target } = await testReader();
    const empty = await allRows(target);
    const onProgress = (done, total) => {
      if (done > total / 2) throw new Error("Interrupted");
    };
    await expect(reader.transfer.copyTo(target, { onProgress })).rejects.toThrow("Interrupted");
    expect(await allRows(target)).toEqual(empty);
    await other.addSubscriptions([{ url: "https://example.org/feed" }]);
    const before = await allRows(target);
    await expect(reader.transfer.copyTo(target)).rejects.toMatchObject({ code: "conflict" });
    expect(await allRows(target)).toEqual(before);
    await expect(other.transfer.backup(join(scratchFolder(), "a.db"))).rejects.toThrow(/pg_dump/);
  });
});
