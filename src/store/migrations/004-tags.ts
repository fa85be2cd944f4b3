// Tags, duplicates, the further actions of rules, and a search index for the new operators.
import type { InferResult } from "kysely";
import { keepRuleMeaning } from "../../query/upgrade.js";
import type { Session } from "../store.js";
import { markDuplicates, storyOf } from "../stories.js";
import { hasSetting } from "../volume.js";

const PLACE = `"placedAt", "datedAt"`;

async function convertRules({ db }: Session): Promise<void> {
  const rules = db.selectFrom("queries").select(["id", "name", "query"]).where("action", "is not", null);
  for (const { id, name, query: before } of await rules.execute()) {
    const query = keepRuleMeaning(before);
    await db
      .updateTable("queries")
      .set({ query, name: name === before ? query : name })
      .where("id", "=", id)
      .execute();
  }
}

/** Gives each entry its story, and indexes it anew. */
async function convertEntries(session: Session): Promise<void> {
  const { db, dialect } = session;
  const entries = db
    .selectFrom("entries")
    .innerJoin("bodies", "entryId", "id")
    .select(["id", "userId", "url", "title", "author", "excerpt", "html", "details", "articleText"])
    .where("noticeId", "is", null);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const rows: InferResult<typeof entries> = await entries.where("id", ">", after).orderBy("id").limit(200).execute();
    const stories = rows.map((row) => ({ id: row.id, story: storyOf(row.userId, row) }));
    for (const { id, story } of stories) await db.updateTable("entries").set({ story }).where("id", "=", id).execute();
    await markDuplicates(session, stories, 0);
    await dialect.index(db, rows);
    after = rows.at(-1)?.id;
  }
}

export async function* tags(session: Session): AsyncGenerator<string> {
  const { dialect } = session;
  yield* [
    `create table "entryTags" ("entryId" bigint not null references entries on delete cascade, key text not null,
      "userId" bigint not null, name text not null, present smallint not null, "changedAt" bigint not null,
      "placedAt" bigint not null, "datedAt" bigint not null, primary key ("entryId", key)) ${dialect.types.keyed}`,
    `create index entry_tags_place on "entryTags" ("userId", key, ${PLACE}, "entryId") where present = 1`,
    `create index entry_tags_arrival on "entryTags" ("userId", key, "entryId") where present = 1`,
    "alter table queries add tag text",
    "alter table queries add send text",

    "alter table entries add story bigint",
    "alter table entries add duplicate smallint not null default 0",
    "create index entries_story on entries (story)",
    `create index entries_duplicate on entries ("userId", ${PLACE}, id) where duplicate = 1`,
    `create index entries_duplicate_arrival on entries ("userId", id) where duplicate = 1`,

    `create index subscriptions_quiet on subscriptions ("userId") where ${hasSetting("quiet")}`,
    // With the feed in it, Unread passes over a quiet feed's entries without reading them.
    "drop index entries_unread",
    `create index entries_unread on entries ("userId", ${PLACE}, id, "subscriptionId") where read = 0`,

    "drop table search",
    ...dialect.searchSchema,
  ];
  await convertRules(session);
  await convertEntries(session);
}
