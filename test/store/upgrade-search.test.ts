import { sql } from "kysely";
import { expect, test } from "vitest";
import { MIGRATIONS } from "../../src/store/migrate.js";
import { insertSubscription } from "../../src/store/subscriptions.js";
import { blankDatabase, testReader } from "../support/reader.js";
import { withStore } from "../support/rows.js";

const DETAILS = JSON.stringify({ categories: [{ term: "Code" }], enclosures: [{ url: "https://example.org/a.mp3" }] });

async function fill(session) {
  for (const id of [1, 2]) {
    await insertSubscription(session, { userId: 1, url: `https://example.org/${id}`, private: false }, 0);
    await sql`insert into entries ("userId", "subscriptionId", "placedAt", "datedAt", "arrivedAt", read, starred, "readAt",
      "starredAt", position, title, url, "bodyHash", hash, excerpt)
      values (1, ${id}, 0, 0, 0, 0, 0, 0, 0, 0, 'C++', ${`https://example.org/a?utm_source=${id}`}, '', '', '')`.execute(
      session.db,
    );
    await sql`insert into bodies values (${id}, ${DETAILS}, '<p>By O’Neill</p>', '<p>Whole</p>', 'Whole')`.execute(
      session.db,
    );
  }
  await sql`insert into queries ("userId", name, query, action)
    values (1, 'a', 'url:example OR by*', 'read'), (1, 'b', 'url:example', null)`.execute(session.db);
}

test("an upgrade indexes old entries for the new operators, and old rules mark no more than they did", async () => {
  const database = await blankDatabase();
  const later = MIGRATIONS.splice(3);
  await withStore(database, (store) => store.write([], fill)).finally(() => MIGRATIONS.push(...later));
  const { reader } = await testReader({ database });
  expect((await reader.entryIds({ query: "c++ oneill whole category:code has:audio" })).items).toEqual([2, 1]);
  expect((await reader.entryIds({ query: "is:duplicate" })).items).toEqual([2]);
  expect(await reader.queries.list()).toMatchObject([{ query: '"url example" OR "by"' }, { query: "url:example" }]);
});
